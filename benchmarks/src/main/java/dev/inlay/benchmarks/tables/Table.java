package dev.inlay.benchmarks.tables;

import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.LongFunction;

/** A generated table. Every iteration makes the same batches anew, each in memory of its own, with
 * strings end to end and without a dictionary. */
public final class Table implements Iterable<Batch> {
    /** TPC-H lineitem in the order of its key, with decimals and dates. */
    public static final Table LINEITEM = new Table("lineitem", Lineitem.SCHEMA, 3_000_000, Lineitem::new);

    /** Taxi trips: timestamps, small codes and prices as doubles, with nulls in six of 19 columns. */
    public static final Table TRIPS = new Table("trips", Trips.SCHEMA, 3_000_000, rows -> new Trips());

    /** A serial id, a random double, a date and a category. */
    public static final Table EVENTS = new Table("events", Events.SCHEMA, 10_000_000, rows -> new Events());

    /**
     * For filters: {@code token} is random and even, and {@code clustered} (ascending) and {@code scattered} (random)
     * are uniform below {@link #SAMPLE_RANGE}.
     */
    public static final Table SAMPLES = new Table("samples", Samples.SCHEMA, 3_000_000, Samples::new);

    /** For partitioning and sorting: a serial id, and a date, a visitor, two numbers and a category at random. */
    public static final Table VISITS = new Table("visits", Visits.SCHEMA, 10_000_000, rows -> new Visits());

    /** The one real table: a time, two integers and two airport codes. */
    public static final Table FLIGHTS = new Table("flights", Flights.SCHEMA, 3_000_000, rows -> new Flights());

    /** The file that {@link #FLIGHTS} comes from. */
    public static final Path FLIGHTS_BY_POLARS = Flights.FILE;

    /** The large tables, of the kind that most files hold. {@link Shapes} has the others. */
    public static final List<Table> MAIN = NpmPackages.has(Flights.PACKAGE)
            ? List.of(LINEITEM, TRIPS, EVENTS, FLIGHTS)
            : List.of(LINEITEM, TRIPS, EVENTS);

    public static final int SAMPLE_RANGE = Samples.RANGE;

    private final String name;
    private final Schema schema;
    private final long rows;
    private final int batchRows;
    private final LongFunction<Generator> generator;

    Table(String name, Schema schema, long rows, LongFunction<Generator> generator) {
        this(name, schema, rows, 8192, generator);
    }

    private Table(String name, Schema schema, long rows, int batchRows, LongFunction<Generator> generator) {
        this.batchRows = batchRows;
        this.name = name;
        this.schema = schema;
        this.rows = rows;
        this.generator = generator;
    }

    public String name() {
        return name;
    }

    public Schema schema() {
        return schema;
    }

    public long rows() {
        return rows;
    }

    public Table withRows(long rows) {
        return new Table(name, schema, rows, batchRows, generator);
    }

    /** The first rows of this table. Those of {@link #withRows} may differ, since values can depend on the size. */
    public Table head(long count) {
        return new Table(this + "-head", schema, count, batchRows, unused -> generator.apply(rows));
    }

    public int batchRows() {
        return batchRows;
    }

    Table inBatchesOf(int batchRows) {
        return new Table(name, schema, rows, batchRows, generator);
    }

    @Override
    public Iterator<Batch> iterator() {
        Generator source = generator.apply(rows);
        BatchBuilder batch = new BatchBuilder(schema);
        RowFiller row = new RowFiller(batch);
        return new Iterator<>() {
            private long made;

            @Override
            public boolean hasNext() {
                return made < rows;
            }

            @Override
            public Batch next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                batch.clear();
                while (made < rows && batch.rowCount() < batchRows) {
                    source.addRow(made++, row);
                    batch.endRow();
                }
                return batch.build().copy();
            }
        };
    }

    @Override
    public String toString() {
        return name + "-" + rows;
    }
}
