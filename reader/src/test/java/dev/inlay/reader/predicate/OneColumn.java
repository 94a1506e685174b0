package dev.inlay.reader.predicate;

import dev.inlay.filter.Filter;
import dev.inlay.reader.match.FieldMatch;
import dev.inlay.reader.predicate.Predicate.Constant;
import dev.inlay.reader.predicate.Predicate.NullTest;
import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher.Strictness;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Values of a nullable column named {@code x}, which a scan may read as a wider type. */
record OneColumn(Type scanType, Type fileType, List<Object> values) {
    static OneColumn of(Type type, Object... values) {
        return new OneColumn(type, type, Arrays.asList(values));
    }

    static Schema schema(Type type) {
        return Schema.of(Field.optional("x", type));
    }

    static Predicate bind(Filter filter, Schema scan, Schema file) {
        return new BoundFilter(filter, scan, Map.of(), Set.of())
                .forFile(FieldMatch.of(scan, file, Strictness.ANY_CASE), Map.of());
    }

    OneColumn readAs(Type type) {
        return new OneColumn(type, fileType, values);
    }

    ColumnVector vector() {
        BatchBuilder builder = new BatchBuilder(schema(fileType));
        for (Object value : values) {
            builder.appendRow(Collections.singletonList(value));
        }
        return builder.build().column(0);
    }

    List<Object> where(String filter) {
        return where(Filter.parse(filter));
    }

    List<Object> where(Filter filter) {
        Predicate predicate = bind(filter, schema(scanType), schema(fileType));
        long[] matches = new long[Bitmaps.words(values.size())];
        if (predicate instanceof ValueTest test) {
            test.test(vector(), matches);
        }
        List<Object> matching = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            boolean byNulls = predicate instanceof NullTest test && test.isNull() == (values.get(i) == null);
            if (predicate == Constant.TRUE || byNulls || Bitmaps.get(matches, i)) {
                matching.add(values.get(i));
            }
        }
        return matching;
    }
}
