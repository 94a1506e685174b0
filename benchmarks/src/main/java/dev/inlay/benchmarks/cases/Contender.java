package dev.inlay.benchmarks.cases;

import java.util.concurrent.Callable;

/**
 * One way to do a case.
 *
 * @param name heads its column of the table
 * @param setUp runs untimed, in the JVM that measures
 */
public record Contender(String name, Role role, Callable<Operation> setUp) {
    /** The name of the contender whose ratios the table gives. */
    public static final String INLAY = "inlay";

    /** One of the two peers that are no Java library. The names of other ways to use it start the same. */
    public static final String DUCKDB = "duckdb";

    public static final String DUCKDB_SUM = DUCKDB + "-sum";

    /** The other of those. */
    public static final String POLARS = "polars";

    /** How a contender is run and judged. */
    public enum Role {
        /** Inlay, on the JVM that the command line chooses for it. */
        INLAY,
        /** Inlay on the JVM that its name describes, as {@code --beside} would. It is compared with Inlay alone. */
        VARIANT,
        /** Another way to use Inlay, which the table counts as a peer. */
        BASELINE,
        PEER,
        /** A peer on the class path of the {@code jdk25} module. */
        JDK25_PEER,
        /** Does only a part of the work, so it has no checksum and is no peer. */
        FLOOR;

        public boolean runsInlay() {
            return this == INLAY || this == VARIANT || this == BASELINE;
        }

        public boolean isRival() {
            return this != INLAY && this != VARIANT && this != FLOOR;
        }
    }

    public boolean isJvmRival() {
        return role.isRival() && !name.startsWith(DUCKDB) && !name.startsWith(POLARS);
    }

    public static Contender inlay(Callable<Operation> setUp) {
        return new Contender(INLAY, Role.INLAY, setUp);
    }

    public static Contender peer(String name, Callable<Operation> setUp) {
        return new Contender(name, Role.PEER, setUp);
    }
}
