package dev.inlay.benchmarks.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.concurrent.IoThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A bucket on loopback that answers each request after a delay. It knows what readers need of S3: HEAD, GET with a range,
 * and listing. It checks no signature and lets the kernel send the files, so that it takes little of the cores.
 */
public final class SlowS3Server implements AutoCloseable {
    public static final String BUCKET = "bucket";

    private static final int KEYS_IN_A_LISTING = 1000;
    private static final int WAITING_CONNECTIONS = 1024;
    private static final Pattern RANGE = Pattern.compile("range: *bytes=(\\d*)-(\\d*)");
    private static final String VERSION = "ETag: \"1\"\r\nLast-Modified: Thu, 01 Jan 2026 00:00:00 GMT\r\n";

    private record Stored(Path file, long size) {}

    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final Duration delay;
    private final ServerSocketChannel listener;
    private final int port;
    private final AtomicLong bytesSent = new AtomicLong();

    /** Serves a file under its name, or the files of a folder under its name and theirs. No name may need escaping. */
    public SlowS3Server(Path served, Duration delay) throws IOException {
        this.delay = delay;
        for (Path file : FolderWrite.tree(served)) {
            if (Files.isRegularFile(file)) {
                String key = file.equals(served) ? "" : "/" + file.getFileName();
                objects.put(served.getFileName() + key, new Stored(file, Files.size(file)));
            }
        }
        listener = ServerSocketChannel.open()
                .bind(
                        new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0),
                        WAITING_CONNECTIONS);
        port = listener.socket().getLocalPort();
        IoThreads.daemon(this::accept).start();
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + port);
    }

    /** The bytes of objects that have been sent so far. */
    public long bytesSent() {
        return bytesSent.get();
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel client = listener.accept();
                IoThreads.daemon(() -> serve(client)).start();
            }
        } catch (IOException closed) {
            // The case is over.
        }
    }

    private void serve(SocketChannel client) {
        try (client) {
            client.setOption(StandardSocketOptions.TCP_NODELAY, true);
            BufferedReader in =
                    new BufferedReader(new InputStreamReader(client.socket().getInputStream(), UTF_8));
            for (String request = in.readLine(); request != null; request = in.readLine()) {
                Matcher range = null;
                for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                    Matcher header = RANGE.matcher(line.toLowerCase(Locale.ROOT));
                    range = header.matches() ? header : range;
                }
                Thread.sleep(delay.toMillis());
                String[] words = request.split(" ", -1);
                answer(client, words[0].equals("GET"), URI.create(words[1]), range);
            }
        } catch (IOException | InterruptedException gone) {
            // A client may hang up at any time.
        }
    }

    private void answer(SocketChannel client, boolean withBody, URI target, @Nullable Matcher range)
            throws IOException {
        String key = target.getPath().substring(BUCKET.length() + 1);
        Stored object = key.length() > 1 ? objects.get(key.substring(1)) : null;
        if (object == null) {
            String xml = key.length() > 1 ? "<Error><Code>NoSuchKey</Code></Error>" : listing(target);
            send(client, head(key.length() > 1 ? "404 Not Found" : "200 OK", "", xml.length()) + (withBody ? xml : ""));
            return;
        }
        long start = 0;
        long end = object.size;
        if (range == null) {
            send(client, head("200 OK", VERSION, end));
        } else {
            if (range.group(1).isEmpty()) {
                start = Math.max(0, end - Long.parseLong(range.group(2)));
            } else {
                start = Long.parseLong(range.group(1));
                end = range.group(2).isEmpty() ? end : Math.min(end, Long.parseLong(range.group(2)) + 1);
            }
            String sent = "Content-Range: bytes " + start + "-" + (end - 1) + "/" + object.size + "\r\n";
            send(client, head("206 Partial Content", VERSION + sent, end - start));
        }
        if (withBody) {
            bytesSent.addAndGet(end - start);
            try (FileChannel file = FileChannel.open(object.file)) {
                while (start < end) {
                    start += file.transferTo(start, end - start, client);
                }
            }
        }
    }

    private String listing(URI target) {
        Map<String, String> query = new HashMap<>();
        for (String pair : String.valueOf(target.getRawQuery()).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            query.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
        }
        String prefix = query.getOrDefault("prefix", "");
        StringBuilder xml = new StringBuilder("<ListBucketResult>");
        int count = 0;
        for (Map.Entry<String, Stored> object : objects.tailMap(query.getOrDefault("continuation-token", prefix))
                .entrySet()) {
            if (!object.getKey().startsWith(prefix)) {
                break;
            } else if (count++ == KEYS_IN_A_LISTING) {
                return xml + "<IsTruncated>true</IsTruncated><NextContinuationToken>" + object.getKey()
                        + "</NextContinuationToken></ListBucketResult>";
            }
            xml.append("<Contents><Key>" + object.getKey() + "</Key><ETag>\"1\"</ETag><Size>" + object.getValue().size
                    + "</Size><LastModified>2026-01-01T00:00:00.000Z</LastModified></Contents>");
        }
        return xml + "<IsTruncated>false</IsTruncated></ListBucketResult>";
    }

    private static String head(String status, String headers, long length) {
        return "HTTP/1.1 " + status + "\r\n" + headers + "Content-Length: " + length + "\r\n\r\n";
    }

    private static void send(SocketChannel client, String text) throws IOException {
        for (ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8)); bytes.hasRemaining(); ) {
            client.write(bytes);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
