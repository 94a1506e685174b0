package dev.inlay.cli.source;

import static dev.inlay.cli.Run.inlay;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.inlay.cli.Samples;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server ignores ranges, and serves the file that a URL's query names. */
class HttpCommandsTest {
    @TempDir
    Path folder;

    private final AtomicInteger requests = new AtomicInteger();
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            Path file = folder.resolve(exchange.getRequestURI().getQuery());
            exchange.sendResponseHeaders(Files.exists(file) ? 200 : 404, 0);
            if (Files.exists(file)) {
                Files.copy(file, exchange.getResponseBody());
            }
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private String url(String rest) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + rest;
    }

    @Test
    void readsAUrlAndPrintsNothingOfItsQuery() throws IOException {
        Samples.people(folder.resolve("secret"), 0, 7, Samples.PLAIN);
        String url = url("people.parquet?secret");
        assertThat(inlay("count", url).succeeded().strip()).isEqualTo("7");
        assertThat(inlay("inspect", url).succeeded())
                .contains(url("people.parquet"))
                .doesNotContain("secret");
        assertThat(inlay("count", url + "2").failed()).contains("404").doesNotContain("secret");
        assertThat(inlay("count", url, url + "2").misused()).contains("URL").doesNotContain("secret");
        assertThat(inlay("count", url + " ").misused()).contains("malformed").doesNotContain("secret");
    }

    @Test
    void convertsUrlsThatDifferOnlyInTheirQueriesAndFetchesEachOnce() throws IOException {
        Files.writeString(folder.resolve("a"), "id,name\n1,x\n2,y\n");
        Files.writeString(folder.resolve("b"), "id,name\n3,z\n");
        Path out = folder.resolve("out.parquet");
        inlay("convert", url("k=v/rows.csv?a"), url("k=v/rows.csv?b"), out).succeeded();
        assertThat(inlay("count", out).succeeded().strip()).isEqualTo("3");
        assertThat(requests).hasValue(2);
    }
}
