package dev.inlay.cli.source;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.s3.S3Storage;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** A client for S3. What the options leave open, the AWS SDK finds in its usual places. */
final class S3Connection implements Closeable {
    private final S3Client client;

    S3Connection(@Nullable URI endpoint, @Nullable String region, @Nullable String profile, boolean anonymous) {
        S3ClientBuilder builder = S3Client.builder();
        if (endpoint != null) {
            if (endpoint.getHost() == null || endpoint.getScheme() == null) {
                throw new UsageException("--endpoint needs a URL such as https://host:9000, not " + endpoint);
            }
            // Other servers than Amazon's seldom have regions, or a host name for each bucket.
            String usual = SdkSystemSetting.AWS_REGION.getStringValue().orElse("us-east-1");
            builder.endpointOverride(endpoint).forcePathStyle(true).region(Region.of(usual));
        }
        if (region != null) {
            builder.region(Region.of(region));
        }
        if (anonymous && profile != null) {
            throw new UsageException("--anonymous and --profile exclude each other");
        } else if (anonymous) {
            builder.credentialsProvider(AnonymousCredentialsProvider.create());
        } else if (profile != null) {
            builder.credentialsProvider(ProfileCredentialsProvider.create(profile))
                    .overrideConfiguration(settings -> settings.defaultProfileName(profile));
        }
        try {
            client = builder.build();
        } catch (SdkClientException e) {
            throw new CommandException("Cannot set up S3 (is --region missing?): " + e.getMessage(), e);
        }
    }

    Storage folder(String uri) throws IOException {
        return UsageException.ifRefused(() -> S3Storage.of(client, uri));
    }

    InputFile inputFile(String uri) throws IOException {
        return UsageException.ifRefused(() -> S3Storage.inputFile(client, uri));
    }

    OutputFile outputFile(String uri, boolean overwrite) throws IOException {
        return UsageException.ifRefused(() -> S3Storage.outputFile(client, uri, overwrite));
    }

    @Override
    public void close() {
        client.close();
    }
}
