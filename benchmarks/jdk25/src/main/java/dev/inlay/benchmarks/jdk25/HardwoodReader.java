package dev.inlay.benchmarks.jdk25;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.HardwoodContext;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.FilterPredicate;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.Validity;
import dev.hardwood.schema.ColumnProjection;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Condition;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Condition.Equal;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Reader;
import dev.inlay.benchmarks.engines.Tally;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Hardwood's column readers with its own filter, on a pool of threads that outlives the runs. */
public class HardwoodReader implements Reader {
    /** Held so that the level lasts: Hardwood announces its SIMD support in every JVM. */
    private static final Logger LOG = Logger.getLogger("dev.hardwood");

    static {
        LOG.setLevel(Level.WARNING);
    }

    /** Gives Hardwood no filter, and tests its arrays instead. */
    public static final class Loop extends HardwoodReader {
        @Override
        boolean pushesDown() {
            return false;
        }
    }

    boolean pushesDown() {
        return true;
    }

    @Override
    public Operation read(Path file, Query query) {
        List<Column> leaves = Schema.of(query.select()).columns();
        return opening(file, reader -> {
            try (ColumnReaders columns = columns(reader, query)) {
                return sum(columns, query, leaves);
            }
        });
    }

    interface Work {
        Checksum on(ParquetFileReader reader) throws IOException;
    }

    static HardwoodContext context() {
        return HardwoodContext.create(Runtime.getRuntime().availableProcessors());
    }

    static Operation opening(Path file, Work work) {
        HardwoodContext context = context();
        return new Operation() {
            @Override
            public Checksum run() throws IOException {
                try (ParquetFileReader reader = ParquetFileReader.open(InputFile.of(file), context)) {
                    return work.on(reader);
                }
            }

            @Override
            public void close() {
                context.close();
            }
        };
    }

    private ColumnReaders columns(ParquetFileReader reader, Query query) {
        if (!pushesDown() || query.where().isEmpty()) {
            return reader.columnReaders(ColumnProjection.columns(Query.names(query.touched())));
        }
        return reader.buildColumnReaders(ColumnProjection.columns(Query.names(query.select())))
                .filter(query.where().stream()
                        .map(HardwoodReader::predicate)
                        .reduce(FilterPredicate::and)
                        .orElseThrow())
                .build();
    }

    private static FilterPredicate predicate(Condition condition) {
        String name = condition.field().name();
        return switch (condition) {
            case Equal equal -> FilterPredicate.eq(name, equal.text());
            case Between(Field field, long min, long max) -> {
                if (field.type().layout() == Layout.INTS) {
                    yield FilterPredicate.and(
                            FilterPredicate.gtEq(name, (int) min), FilterPredicate.ltEq(name, (int) max));
                }
                yield min == max
                        ? FilterPredicate.eq(name, min)
                        : FilterPredicate.and(FilterPredicate.gtEq(name, min), FilterPredicate.ltEq(name, max));
            }
        };
    }

    private Checksum sum(ColumnReaders columns, Query query, List<Column> leaves) {
        Tally tally = new Tally();
        ColumnReader[] selected = leaves.stream()
                .map(leaf ->
                        columns.getColumnReader(String.join(".", leaf.path().names())))
                .toArray(ColumnReader[]::new);
        while (columns.nextBatch()) {
            tally.start(columns.getRecordCount());
            if (!pushesDown()) {
                for (Condition condition : query.where()) {
                    keep(tally, columns.getColumnReader(condition.field().name()), condition);
                }
            }
            if (query.product()) {
                tally.addProducts(selected[0].getLongs(), selected[1].getLongs());
                continue;
            }
            for (int i = 0; i < selected.length; i++) {
                add(tally, selected[i], leaves.get(i).type());
            }
        }
        return tally.checksum();
    }

    private static void add(Tally tally, ColumnReader leaf, PrimitiveType type) {
        Validity validity = leaf.getLeafValidity();
        Tally slots = tally.slots(leaf.getValueCount(), validity.hasNulls() ? validity.words() : null);
        switch (type.layout()) {
            case INTS -> slots.add(leaf.getInts());
            case LONGS -> slots.add(leaf.getLongs());
            case DOUBLES -> slots.add(leaf.getDoubles());
            case FLOATS -> slots.add(leaf.getFloats());
            case BOOLEANS -> slots.add(leaf.getBooleans());
            default -> {
                if (type.kind() == Kind.DECIMAL) {
                    slots.addLowWords(leaf.getBinaryValues());
                } else {
                    slots.addLengths(leaf.getBinaryOffsets());
                }
            }
        }
    }

    private static void keep(Tally tally, ColumnReader column, Condition condition) {
        switch (condition) {
            case Equal equal ->
                tally.keepEqual(
                        column.getBinaryValues(),
                        0,
                        column.getBinaryOffsets(),
                        equal.text().getBytes(UTF_8));
            case Between(Field field, long min, long max) -> {
                if (field.type().layout() == Layout.INTS) {
                    tally.keepBetween(column.getInts(), min, max);
                } else {
                    tally.keepBetween(column.getLongs(), min, max);
                }
            }
        }
    }
}
