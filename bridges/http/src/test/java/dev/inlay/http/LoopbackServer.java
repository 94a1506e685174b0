package dev.inlay.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One file on loopback, on a server whose habits a test chooses. It refuses HEAD, and ignores conditions. */
final class LoopbackServer implements AutoCloseable {
    volatile byte[] content;
    volatile boolean knowsRanges = true;
    volatile boolean knowsSuffixRanges = true;
    volatile int longestRange = Integer.MAX_VALUE;
    final Map<String, String> headers = new HashMap<>(Map.of("ETag", "\"1\""));

    /** Each of these answers one request in the server's place. */
    final Queue<HttpHandler> faults = new ConcurrentLinkedQueue<>();

    final List<Headers> requests = new CopyOnWriteArrayList<>();
    final List<String> targets = new CopyOnWriteArrayList<>();

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    LoopbackServer(byte[] content) throws IOException {
        this(content, HttpServer.create());
    }

    LoopbackServer(byte[] content, HttpServer server) throws IOException {
        this.content = content;
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestHeaders());
            targets.add(exchange.getRequestURI().toString());
            HttpHandler fault = exchange.getRequestMethod().equals("GET") ? faults.poll() : status(403);
            (fault == null ? (HttpHandler) this::serve : fault).handle(exchange);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/file.parquet";
    }

    /** The values of a header in all requests so far, with "-" where it was missing. */
    List<String> sent(String header) {
        return requests.stream()
                .map(request -> request.containsKey(header) ? request.getFirst(header) : "-")
                .toList();
    }

    static HttpHandler status(int status) {
        return exchange -> exchange.sendResponseHeaders(status, -1);
    }

    static HttpHandler redirect(String location) {
        return exchange -> {
            exchange.getResponseHeaders().set("Location", location);
            exchange.sendResponseHeaders(302, -1);
        };
    }

    /** An answer that announces a range, and holds so many bytes. */
    static HttpHandler partial(String range, int announced, int sent) {
        return exchange -> {
            exchange.getResponseHeaders().set("ETag", "\"1\"");
            exchange.getResponseHeaders().set("Content-Range", range);
            exchange.sendResponseHeaders(206, announced);
            exchange.getResponseBody().write(new byte[sent]);
            exchange.getResponseBody().flush();
        };
    }

    private void serve(HttpExchange exchange) throws IOException {
        headers.forEach(exchange.getResponseHeaders()::set);
        String range = exchange.getRequestHeaders().getFirst("Range");
        byte[] bytes = content;
        if (range == null || !knowsRanges || (range.contains("=-") && !knowsSuffixRanges)) {
            exchange.sendResponseHeaders(200, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
            return;
        }
        String[] ends = range.substring("bytes=".length()).split("-", -1);
        int last = Integer.parseInt(ends[1]);
        int start = ends[0].isEmpty() ? Math.max(0, bytes.length - last) : Integer.parseInt(ends[0]);
        int end = ends[0].isEmpty() ? bytes.length : Math.min(bytes.length, last + 1);
        int length = Math.min(end - start, longestRange);
        if (length <= 0) {
            exchange.sendResponseHeaders(416, -1);
            return;
        }
        exchange.getResponseHeaders()
                .set("Content-Range", "bytes " + start + "-" + (start + length - 1) + "/" + bytes.length);
        exchange.sendResponseHeaders(206, length);
        exchange.getResponseBody().write(bytes, start, length);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
