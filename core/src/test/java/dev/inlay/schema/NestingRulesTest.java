package dev.inlay.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.schema.StoredField.Repetition;
import dev.inlay.schema.StoredField.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NestingRulesTest {
    private static final Field X = Field.required("x", Type.int32());

    @Test
    void aRepeatedLeafIsTheElement() {
        assertThat(list("repeated int32 x;")).isEqualTo(Type.listOfRequired(Type.int32()));
    }

    @Test
    void aRepeatedGroupOfSeveralFieldsIsTheElement() {
        assertThat(list("repeated group list { required int32 x; required int32 y; }"))
                .isEqualTo(Type.listOfRequired(Type.struct(X, X.withName("y"))));
    }

    @Test
    void aRepeatedGroupOfOneRepeatedFieldIsTheElement() {
        Type ints = Type.listOfRequired(Type.int32());
        assertThat(list("repeated group array (LIST) { repeated int32 array; }"))
                .isEqualTo(Type.listOfRequired(ints));
        assertThat(list("repeated group bag { repeated int32 x; }"))
                .isEqualTo(Type.listOfRequired(Type.struct(X.withType(ints))));
    }

    @Test
    void aRepeatedGroupNamedArrayOrTupleIsTheElement() {
        assertThat(list("repeated group array { required int32 x; }")).isEqualTo(Type.listOfRequired(Type.struct(X)));
        assertThat(list("repeated group f_tuple { required int32 x; }")).isEqualTo(Type.listOfRequired(Type.struct(X)));
    }

    @Test
    void otherwiseItsOnlyFieldIsTheElementWhateverTheNames() {
        assertThat(list("repeated group g_tuple { optional int32 item; }")).isEqualTo(Type.list(Type.int32()));
    }

    @Test
    void aBareRepeatedFieldIsARequiredListOfRequiredElements() {
        assertThat(field("repeated group f = 4 { required int32 x; }"))
                .isEqualTo(
                        Field.required("f", Type.listOfRequired(Type.struct(X))).withId(4));
    }

    @Test
    void mapsMayHaveOtherNamesTheOlderAnnotationAndOptionalKeys() {
        assertThat(field(
                                "required group f (MAP_KEY_VALUE) { repeated group map { required int32 a; optional int64 b; } }")
                        .type())
                .isEqualTo(Type.map(Type.int32(), Type.int64()));
        assertThat(field(
                                "required group f (MAP) { repeated group m (MAP_KEY_VALUE) { optional int32 a; required int32 b; } }")
                        .type())
                .isEqualTo(new MapType(X.withNullable(true), X));
    }

    @Test
    void aMapOfKeysAloneGetsAValueThatIsAlwaysNull() {
        assertThat(field("required group f (MAP) { repeated group key_value { required int32 key; } }")
                        .type())
                .isEqualTo(Type.map(Type.int32(), PrimitiveType.of(PhysicalType.INT32, LogicalType.Simple.UNKNOWN)));
    }

    @Test
    void aGroupThatIsNotBuiltAsItClaimsIsAStruct() {
        assertThat(list("required int32 x;")).isEqualTo(Type.struct(X));
    }

    @Test
    void anyStoredTreeKeepsItsLevels() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            List<List<Integer>> expected = new ArrayList<>();
            StoredSchema stored = new StoredSchema("m", randomFields(random, 0, 0, 0, expected));
            BitSet unstored = new BitSet();
            assertThat(stored.resolve(unstored).columns())
                    .as("%s", stored)
                    .filteredOn(column -> !unstored.get(column.index()))
                    .map(column -> List.of(column.maxDefinitionLevel(), column.maxRepetitionLevel()))
                    .isEqualTo(expected);
        }
    }

    private static List<StoredField> randomFields(
            Random random, int depth, int definition, int repetition, List<List<Integer>> levels) {
        List<StoredField> fields = new ArrayList<>();
        for (int left = new int[] {0, 1, 1, 1, 1, 2, 2, 3}[random.nextInt(8)]; left > 0; left--) {
            String name = List.of("f", "list", "array", "f_tuple").get(random.nextInt(4));
            Repetition repeats = any(random, Repetition.values());
            int d = definition + (repeats == Repetition.REQUIRED ? 0 : 1);
            int r = repetition + (repeats == Repetition.REPEATED ? 1 : 0);
            if (random.nextInt(6) < depth) {
                fields.add(new StoredField.Leaf(name, repeats, null, Type.int32()));
                levels.add(List.of(d, r));
            } else {
                Shape shape = any(random, Shape.values());
                List<StoredField> children = randomFields(random, depth + 1, d, r, levels);
                fields.add(new StoredField.Group(name, repeats, null, shape, LogicalType.Simple.NONE, children));
            }
        }
        return fields;
    }

    private static <T> T any(Random random, T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Type list(String content) {
        return field("optional group f (LIST) { " + content + " }").type();
    }

    private static Field field(String text) {
        return Schema.parse("message m { " + text + " }").field(0);
    }
}
