package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Inlay's batches, through {@link Scan#collect} with default options. */
public final class InlayReader {
    private InlayReader() {}

    public static Checksum read(Path file, Query query) throws IOException {
        try (ParquetReader reader = ParquetReader.open(file)) {
            return read(reader.scan(), query);
        }
    }

    /** Answers a query from a scan of anything. */
    public static Checksum read(Scan scan, Query query) throws IOException {
        Scan selected = scan.select(Query.names(query.select()));
        return sum(query.where().isEmpty() ? selected : selected.where(query.filterSql()), query, List.of());
    }

    /** Gives Inlay no filter, and tests its arrays instead. The conditions must be on columns of ints. */
    public static Checksum readAndTest(Path file, Query query) throws IOException {
        try (ParquetReader reader = ParquetReader.open(file)) {
            return sum(reader.scan().select(Query.names(query.touched())), query, query.where());
        }
    }

    private static Checksum sum(Scan scan, Query query, List<Condition> tests) throws IOException {
        List<Tally> tallies = scan.collect(
                () -> List.of(new Tally()),
                (own, batch) -> add(own.get(0), batch, query, tests),
                (a, b) -> Stream.concat(a.stream(), b.stream()).toList());
        return Checksum.sum(tallies.stream().map(Tally::checksum).toList());
    }

    private static void add(Tally tally, Batch batch, Query query, List<Condition> tests) {
        tally.start(batch.rowCount());
        for (Condition test : tests) {
            Between range = (Between) test;
            tally.keepBetween(batch.ints(range.field().name()).array(), range.min(), range.max());
        }
        if (query.product()) {
            tally.addProducts(batch.longs(0).array(), batch.longs(1).array());
            return;
        }
        for (int i = 0; i < query.select().size(); i++) {
            add(tally, query.select().get(i).type(), batch.column(i));
        }
    }

    /** Adds the leaves of a vector of any type that the generated tables have. */
    public static void add(Tally tally, Type type, ColumnVector column) {
        if (column instanceof ListVector lists) {
            add(tally, type.children().get(0).type(), lists.elements());
        } else if (column instanceof MapVector maps) {
            add(tally, type.children().get(0).type(), maps.keys());
            add(tally, type.children().get(1).type(), maps.values());
        } else if (column instanceof StructVector struct) {
            for (int i = 0; i < type.children().size(); i++) {
                add(tally, type.children().get(i).type(), struct.field(i));
            }
        } else {
            addLeaf(tally.slots(column.size(), column.validity()), ((PrimitiveType) type).kind(), column);
        }
    }

    private static void addLeaf(Tally tally, Kind kind, ColumnVector column) {
        if (column instanceof LongVector longs) {
            tally.add(longs.array());
        } else if (column instanceof IntVector ints) {
            tally.add(ints.array());
        } else if (column instanceof DoubleVector doubles) {
            tally.add(doubles.array());
        } else if (column instanceof FloatVector floats) {
            tally.add(floats.array());
        } else if (column instanceof BooleanVector booleans) {
            tally.add(booleans.array());
        } else {
            BinaryVector bytes = (BinaryVector) column;
            int[] ids = bytes.ids();
            if (kind == Kind.DECIMAL) {
                tally.addLowWords(bytes.array(), bytes.starts(), bytes.lengths(), ids);
            } else if (ids == null) {
                tally.add(bytes.lengths());
            } else {
                tally.addEntries(bytes.lengths(), ids);
            }
        }
    }
}
