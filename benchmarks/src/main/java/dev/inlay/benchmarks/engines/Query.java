package dev.inlay.benchmarks.engines;

import static java.util.stream.Collectors.joining;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * The checksum of some columns over the rows that pass every condition.
 *
 * @param product whether to sum the products of two decimal columns, as TPC-H Q6 does, instead of their values
 */
public record Query(List<Field> select, List<Condition> where, boolean product) {
    public static Query all(Schema schema) {
        return new Query(schema.fields(), List.of(), false);
    }

    public static Query of(Schema schema, String... columns) {
        return new Query(Stream.of(columns).map(schema::field).toList(), List.of(), false);
    }

    public Query where(Condition... conditions) {
        return new Query(select, List.of(conditions), product);
    }

    public Query multiplied() {
        return new Query(select, where, true);
    }

    /** The selected columns, then those that are only tested. */
    public List<Field> touched() {
        return Stream.concat(select.stream(), where.stream().map(Condition::field))
                .distinct()
                .toList();
    }

    /** All conditions as text; empty if there are none. */
    public String filterSql() {
        return where.stream().map(Condition::sql).collect(joining(" AND "));
    }

    public static String[] names(List<Field> fields) {
        return fields.stream().map(Field::name).toArray(String[]::new);
    }
}
