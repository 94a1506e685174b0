/** Files and datasets on Amazon S3, through the caller's AWS SDK client. */
@SuppressWarnings("requires-transitive-automatic")
module dev.inlay.s3 {
    requires transitive dev.inlay.core;
    requires transitive software.amazon.awssdk.services.s3;
    requires software.amazon.awssdk.awscore;
    requires software.amazon.awssdk.core;
    requires software.amazon.awssdk.http;
    requires software.amazon.awssdk.regions;
    requires software.amazon.awssdk.utils;

    exports dev.inlay.s3;
}
