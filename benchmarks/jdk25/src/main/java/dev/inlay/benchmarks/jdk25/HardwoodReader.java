package dev.inlay.benchmarks.jdk25;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.HardwoodContext;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.FilterPredicate;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Condition;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Condition.Equal;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Reader;
import dev.inlay.benchmarks.engines.Tally;
import dev.inlay.schema.Field;
import dev.inlay.schema.Layout;
import java.io.IOException;
import java.nio.file.Path;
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
        return opening(file, reader -> {
            try (ColumnReaders columns = columns(reader, query)) {
                return sum(columns, query);
            }
        });
    }

    interface Work {
        Checksum on(ParquetFileReader reader) throws IOException;
    }

    static Operation opening(Path file, Work work) {
        HardwoodContext context = HardwoodContext.create(Runtime.getRuntime().availableProcessors());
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

    private Checksum sum(ColumnReaders columns, Query query) {
        Tally tally = new Tally();
        ColumnReader[] selected = query.select().stream()
                .map(field -> columns.getColumnReader(field.name()))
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
                switch (query.select().get(i).type().layout()) {
                    case INTS -> tally.add(selected[i].getInts());
                    case LONGS -> tally.add(selected[i].getLongs());
                    case DOUBLES -> tally.add(selected[i].getDoubles());
                    default -> tally.addLengths(selected[i].getBinaryOffsets());
                }
            }
        }
        return tally.checksum();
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
