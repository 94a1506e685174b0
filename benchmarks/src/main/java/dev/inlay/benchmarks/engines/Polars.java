package dev.inlay.benchmarks.engines;

import static java.util.stream.Collectors.joining;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.tables.NpmPackages;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Polars, in a Node.js process that has as many threads as this JVM has processors. Queries are JavaScript expressions
 * on the module {@code pl}. They aggregate inside Polars, so that one line crosses the pipe.
 */
public final class Polars implements AutoCloseable {
    private static final List<String> ENGINES = List.of("in-memory", "streaming");
    private static final int TRIES_OF_AN_ENGINE = 3;
    private static final String ROWS = "pl.len().alias('rows')";

    private static final String SINK = ".sinkParquet(";

    private final Process node;
    private String engine = ENGINES.get(0);

    public Polars() throws IOException {
        this(Map.of());
    }

    /** Of AWS's settings, the process has only those among these variables. */
    private Polars(Map<String, String> environment) throws IOException {
        Path script = Path.of(System.getProperty("inlay.root"), "benchmarks/src/main/node/polars.js");
        ProcessBuilder command = new ProcessBuilder("node", script.toString()).redirectError(Redirect.INHERIT);
        command.environment().put("NODE_PATH", NpmPackages.FOLDER.toString());
        command.environment()
                .put("POLARS_MAX_THREADS", Integer.toString(Runtime.getRuntime().availableProcessors()));
        command.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        command.environment().putAll(environment);
        node = command.start();
    }

    public static boolean isInstalled() {
        return NpmPackages.has("nodejs-polars");
    }

    public static String quote(Object text) {
        return "'" + text.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    /** The lazy frame of a file, or of a pattern of files. */
    public static String scan(Path file) {
        return "pl.scanParquet(" + quote(file) + ", {cache: false, hivePartitioning: true})";
    }

    /** A lazy frame that writes {@code frame} with ZSTD 3. */
    public static String sink(String frame, Path file) {
        return frame + SINK + quote(file) + ", {compression: 'zstd', compressionLevel: 3})";
    }

    /** Returns an expression's value as text. Properties that it gives the object {@code kept} stay for later ones. */
    public String evaluate(String expression) throws IOException {
        node.outputWriter().append(expression).append('\n').flush();
        String answer = node.inputReader().readLine();
        if (answer == null) {
            throw new IOException("Polars failed at " + expression);
        }
        return answer;
    }

    /** Runs a lazy frame, and returns its first row as text, in which a null is empty. */
    public List<String> collect(String frame) throws IOException {
        // As text, 64-bit integers keep all their digits. A cast after the query would cost half a millisecond a
        // column.
        String asText = frame.contains(SINK) ? frame : frame + ".select(pl.all().cast(pl.String))";
        return List.of(
                evaluate("firstRow(" + asText + ", " + quote(engine) + ")").split("\t", -1));
    }

    /** From now on, uses whichever of Polars' engines runs this frame faster. */
    public void chooseEngineFor(String frame) throws IOException {
        String fastest = engine;
        long shortest = Long.MAX_VALUE;
        for (int i = 0; i < TRIES_OF_AN_ENGINE * ENGINES.size(); i++) {
            engine = ENGINES.get(i % ENGINES.size());
            long start = System.nanoTime();
            collect(frame);
            long time = System.nanoTime() - start;
            if (time < shortest) {
                shortest = time;
                fastest = engine;
            }
        }
        engine = fastest;
    }

    @Override
    public void close() throws IOException {
        node.getOutputStream().close();
        node.onExit().join();
    }

    /** Polars' fastest way to answer a query on a file. */
    public static Operation read(Path file, Query query) throws IOException {
        return read(scan(file), query);
    }

    /**
     * Answers a query on a lazy frame. As with DuckDB, a run without a filter decodes every value and adds none: it only
     * counts nulls, and the sums come afterwards, untimed.
     */
    public static Operation read(String frame, Query query) throws IOException {
        return read(frame, query, Map.of());
    }

    static Operation read(String frame, Query query, Map<String, String> environment) throws IOException {
        String filtered = query.where().isEmpty()
                ? frame
                : "pl.SQLContext({t: " + frame + "}).execute("
                        + quote("SELECT * FROM t WHERE "
                                + query.where().stream().map(Polars::sql).collect(joining(" AND ")))
                        + ")";
        String sums = sums(filtered, query);
        String timed = query.where().isEmpty()
                ? select(frame, query.select().stream().map(field -> column(field) + ".nullCount()"))
                : sums;
        Polars polars = new Polars(environment);
        polars.chooseEngineFor(timed);
        return new Operation() {
            @Override
            public Checksum run() throws IOException {
                return new Checksum(Long.parseLong(polars.collect(timed).get(0)), 0, 0);
            }

            @Override
            public Checksum outcome(Checksum returned) throws IOException {
                Checksum all = checksum(polars.collect(sums), query);
                return new Checksum(returned.rows(), all.integers(), all.reals());
            }

            @Override
            public void close() throws IOException {
                polars.close();
            }
        };
    }

    /** Loads {@code source} into memory. Each run writes it to {@code file}, sorted by the columns of {@code order} if any. */
    public static Operation write(Schema schema, Path source, Path file, String... order) throws IOException {
        Polars polars = new Polars();
        polars.evaluate("(kept.source = " + scan(source) + ".collectSync()).height");
        String sort =
                order.length == 0 ? "" : Stream.of(order).map(Polars::quote).collect(joining(", ", ".sort([", "])"));
        String write = sink("kept.source.lazy()" + sort, file);
        polars.chooseEngineFor(write);
        return new FileWrite(file, schema, () -> polars.collect(write)) {
            @Override
            public void close() throws Exception {
                polars.close();
                super.close();
            }
        };
    }

    /** Converts CSV to Parquet with the types that Polars infers, on the engine that it advises for large files. */
    public void fromCsv(Path source, Path target) throws IOException {
        engine = "streaming";
        collect(sink("pl.scanCSV(" + quote(source) + ", {cache: false, parseDates: true})", target));
    }

    /** Copies a file into Polars' own layout. */
    public static void rewrite(Path source, Path target) throws IOException {
        try (Polars polars = new Polars()) {
            polars.evaluate(scan(source) + ".collectSync().rechunk().writeParquet(" + quote(target)
                    + ", {compression: 'zstd'})");
        }
    }

    /** The frame whose one row {@link #checksum} takes. */
    static String sums(String frame, Query query) {
        return select(frame, sums(query));
    }

    private static String select(String frame, Stream<String> expressions) {
        return frame + ".select(" + ROWS + ", ...[" + expressions.collect(joining(", "))
                + "].map((value, i) => value.alias('value' + i)))";
    }

    private static String column(Field field) {
        return "pl.col(" + quote(field.name()) + ")";
    }

    /** A bare literal with a point is a double to Polars, to which it would convert the whole column. */
    private static String sql(Condition condition) {
        if (condition instanceof Between range
                && range.field().type() instanceof PrimitiveType type
                && type.kind() == Kind.DECIMAL) {
            return condition
                    .sql()
                    .replaceAll("\\d+\\.\\d+", "'$0'::DECIMAL(" + type.precision() + ", " + type.scale() + ")");
        }
        return condition.sql();
    }

    private static Stream<String> sums(Query query) {
        if (query.product()) {
            // Polars would round the product of two decimals to the scale of one.
            return Stream.of(query.select().stream()
                    .map(field -> column(field) + ".toPhysical().cast(pl.Int64)")
                    .collect(joining(".mul(", "", ").sum()")));
        }
        return query.select().stream().flatMap(field -> sums(field, column(field)));
    }

    /** For each leaf of a field, in their order, an expression for what it adds to the checksum. */
    private static Stream<String> sums(Field field, String values) {
        List<Field> children = field.type().children();
        return switch (field.type().layout()) {
            case STRUCTS -> children.stream().flatMap(child -> sums(child, values + fieldOf(child)));
            case LISTS -> sums(children.get(0), values + ".explode()");
            case MAPS -> children.stream().flatMap(child -> sums(child, values + ".explode()" + fieldOf(child)));
            default ->
                Stream.of(values
                        + switch (((PrimitiveType) field.type()).kind()) {
                            // Polars counts characters, and there are two hexadecimal ones to a byte.
                            case STRING -> ".str.encode('hex').str.lengths().cast(pl.Int64).div(2).cast(pl.Int64)";
                            case FLOAT, DOUBLE -> ".cast(pl.Float64)";
                            case DECIMAL -> "";
                            default -> ".cast(pl.Int64)";
                        }
                        + ".sum()");
        };
    }

    private static String fieldOf(Field child) {
        return ".struct.field(" + quote(child.name()) + ")";
    }

    static Checksum checksum(List<String> row, Query query) {
        List<Kind> kinds = Schema.of(query.select()).columns().stream()
                .map(column -> column.type().kind())
                .toList();
        BigInteger integers = BigInteger.ZERO;
        double reals = 0;
        for (int i = 1; i < row.size(); i++) {
            if (kinds.get(i - 1) == Kind.FLOAT || kinds.get(i - 1) == Kind.DOUBLE) {
                reals += Double.parseDouble(row.get(i));
            } else {
                integers = integers.add(new BigDecimal(row.get(i)).unscaledValue());
            }
        }
        return new Checksum(Long.parseLong(row.get(0)), integers.longValue(), reals);
    }
}
