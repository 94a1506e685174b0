package dev.inlay.benchmarks.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A connection to an empty database, which is gone when this is closed. */
public record Database(Connection connection, @Nullable Process server) implements AutoCloseable {
    /** In memory, and making each row only when it is asked for. */
    public static Database h2() throws SQLException {
        return new Database(DriverManager.getConnection("jdbc:h2:mem:;LAZY_QUERY_EXECUTION=TRUE"), null);
    }

    /** A server of its own, on loopback and on the cores of this process. */
    public static Database postgres() throws IOException, SQLException {
        Process server = new ProcessBuilder(script())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return new Database(
                DriverManager.getConnection(server.inputReader(UTF_8).readLine()), server);
    }

    public static boolean hasPostgres() {
        try {
            return new ProcessBuilder(script(), "--find")
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String script() {
        return Path.of(System.getProperty("inlay.root"), "bridges/jdbc/scratch-postgres")
                .toString();
    }

    @Override
    public void close() throws IOException, SQLException {
        connection.close();
        if (server != null) {
            server.getOutputStream().close();
            server.onExit().join();
        }
    }
}
