package dev.inlay.benchmarks.jdk25;

import dev.hardwood.reader.RowReader;
import dev.hardwood.row.PqMap;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Reader;
import dev.inlay.benchmarks.rows.RowSums;
import dev.inlay.schema.Layout;
import dev.inlay.schema.Schema;
import java.nio.file.Path;

/** Hardwood's row reader, with its typed getters by position. */
public final class HardwoodRows implements Reader {
    @Override
    public Operation read(Path file, Query query) {
        Layout[] layouts = RowSums.layouts(Schema.of(query.select()));
        return HardwoodReader.opening(file, reader -> {
            RowSums sums = new RowSums();
            try (RowReader row = reader.rowReader()) {
                addAll(row, layouts, sums);
            }
            return sums.checksum();
        });
    }

    static void addAll(RowReader row, Layout[] layouts, RowSums sums) {
        while (row.hasNext()) {
            row.next();
            add(row, layouts, sums);
        }
    }

    private static void add(RowReader row, Layout[] layouts, RowSums sums) {
        for (int i = 0; i < layouts.length; i++) {
            if (row.isNull(i)) {
                continue;
            }
            switch (layouts[i]) {
                case INTS -> sums.add(row.getInt(i));
                case LONGS -> sums.add(row.getLong(i));
                case DOUBLES -> sums.add(row.getDouble(i));
                case LISTS -> row.getList(i).values().forEach(sums::addObject);
                case MAPS -> {
                    for (PqMap.Entry entry : row.getMap(i).getEntries()) {
                        sums.add(entry.getStringKey());
                        sums.addObject(entry.getValue());
                    }
                }
                default -> sums.add(row.getString(i));
            }
        }
        sums.endRow();
    }
}
