package dev.inlay.reader.predicate;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.filter.Filter;
import dev.inlay.reader.match.FieldMatch;
import dev.inlay.reader.predicate.Predicate.Constant;
import dev.inlay.reader.predicate.Predicate.NullTest;
import dev.inlay.schema.FieldMatcher.Strictness;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.ColumnVector;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BoundFilterTest {
    private static final Schema SCHEMA = Schema.of(
            required("id", Type.int64()),
            optional("a", Type.int32()),
            optional("b", Type.int32()),
            optional("s", Type.struct(optional("tags", Type.list(Type.int32())), required("x", Type.int32()))));

    private static Predicate bind(String filter) {
        return OneColumn.bind(Filter.parse(filter), SCHEMA, SCHEMA);
    }

    @Test
    void notIsPushedToTheLeaves() {
        assertThat(bind("NOT (a = 1 AND (b IS NULL OR id IN (1, 2)))"))
                .hasToString("NOT (a = 1) OR (b IS NOT NULL AND id NOT IN (1, 2))");
    }

    @Test
    void testsOnOneColumnMerge() {
        assertThat(bind("a >= 1 AND b = 2 AND NOT (a >= 9 OR b IS NULL)"))
                .hasToString("(a >= 1 AND NOT (a >= 9)) AND b = 2 AND b IS NOT NULL");
        assertThat(bind("a > 5 AND a < 6")).isEqualTo(Constant.FALSE);
    }

    @Test
    void aTautologyStillLeavesNullsOut() {
        assertThat(bind("a = 1 OR a != 1")).hasToString("a IS NOT NULL");
        assertThat(bind("id = 1 OR id != 1")).isEqualTo(Constant.TRUE);
        assertThat(bind("id IS NULL")).isEqualTo(Constant.FALSE);
    }

    @Test
    void aStructIsTestedThroughAFlatLeaf() {
        assertThat(bind("s IS NULL")).isEqualTo(new NullTest(SCHEMA.columns().get(4), 0, true));
        assertThat(bind("s.tags IS NOT NULL"))
                .isEqualTo(new NullTest(SCHEMA.columns().get(3), 1, false));
    }

    @Test
    void fieldsInsideListsAndUnknownNamesAreErrorsEvenWhereTheyCannotMatter() {
        assertThatThrownBy(() -> bind("FALSE AND s.tags.list.element = 1"))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("inside the list or map tags");
        assertThatThrownBy(() -> bind("TRUE OR idd = 1")).hasMessageContaining("did you mean 'id'");
    }

    @Test
    void aColumnMissingFromAFileIsAllNull() {
        Schema file = Schema.of(SCHEMA.field(0));
        assertThat(OneColumn.bind(Filter.parse("a IS NULL AND s.x IS NULL"), SCHEMA, file))
                .isEqualTo(Constant.TRUE);
        assertThat(OneColumn.bind(Filter.parse("a != 1 OR NOT (s.x = 1)"), SCHEMA, file))
                .isEqualTo(Constant.FALSE);
    }

    @Test
    void constantsDecideTheirTestsAndLeaveTheRestOpen() {
        BoundFilter filter = new BoundFilter(Filter.parse("NOT (a >= 2 OR b = 1)"), SCHEMA, Map.of(), Set.of());
        FieldMatch file = FieldMatch.of(SCHEMA, Schema.of(SCHEMA.field("b")), Strictness.ANY_CASE);
        assertThat(filter.forFile(file, constant(1))).hasToString("NOT (b = 1)");
        assertThat(filter.forFile(file, constant(2))).isEqualTo(Constant.FALSE);
        assertThat(filter.mayMatch(Map.of())).isTrue();
        assertThat(filter.mayMatch(constant(1))).isTrue();
        assertThat(filter.mayMatch(constant(2))).isFalse();
        assertThat(filter.mayMatch(constant(null))).isFalse();
    }

    private static Map<String, ColumnVector> constant(Integer value) {
        return Map.of("a", OneColumn.of(Type.int32(), value).vector());
    }
}
