package dev.inlay.record;

import static dev.inlay.record.Mapping.batchOf;
import static dev.inlay.record.Mapping.read;
import static dev.inlay.record.Mapping.roundTrip;
import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GenericAndSealedTest {
    record Pair<A, B>(A first, List<B> second) {}

    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    sealed interface Angular extends Shape {}

    @Name("box")
    record Square(int side) implements Angular {}

    record Dot() implements Angular {}

    enum Special implements Shape {
        HEART {},
        STAR
    }

    sealed interface Result<T> {}

    record Ok<V>(V value) implements Result<V> {}

    record Failed<V>(String reason) implements Result<V> {}

    static sealed class Animal {
        int legs;
    }

    static final class Bird extends Animal {
        int wings;
    }

    @Test
    void typeArgumentsReachEveryDepthWithTheirAnnotations() {
        RecordType<Pair<BigDecimal, Pair<String, Long>>> type = RecordType.of(
                new TypeToken<Pair<@Decimal(precision = 4, scale = 1) BigDecimal, Pair<String, Long>>>() {});
        List<Pair<BigDecimal, Pair<String, Long>>> pairs =
                List.of(new Pair<>(new BigDecimal("1.5"), List.of(new Pair<>("a", List.of(1L)))));

        assertThat(type.schema().field("first").type()).isEqualTo(Type.decimal(4, 1));
        assertThat(roundTrip(type, pairs)).isEqualTo(pairs);
        assertThatThrownBy(() -> RecordType.of(Pair.class)).hasMessageContaining("TypeToken");
    }

    @Test
    void aGenericRecordThatGrowsWithinItselfIsRefused() {
        record Nest<T>(T value, Nest<List<T>> deeper) {}
        assertThatThrownBy(() -> RecordType.of(new TypeToken<Nest<String>>() {}))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("contain itself");
    }

    @Test
    void aSealedTypeHasAFieldForEachSubtype() {
        assertThat(RecordType.of(Shape.class).schema().fields())
                .containsExactlyInAnyOrder(
                        optional("circle", Type.struct(required("radius", Type.float64()))),
                        optional("box", Type.struct(required("side", Type.int32()))),
                        optional("dot", Type.bool()),
                        optional("special", Type.string()));
    }

    @Property(seed = "15", tries = 20)
    void subtypesSurviveAsRowsComponentsAndElements(@ForAll long seed) {
        record Drawing(Shape main, List<Shape> rest, Result<Shape> result) {}
        Random random = new Random(seed);
        List<Drawing> drawings = Stream.generate(() -> new Drawing(
                        shape(random),
                        Arrays.asList(shape(random), null, shape(random)),
                        random.nextBoolean() ? new Ok<>(shape(random)) : new Failed<>("no")))
                .limit(30)
                .toList();
        List<Shape> shapes = drawings.stream().map(Drawing::main).toList();

        assertThat(roundTrip(Drawing.class, drawings)).isEqualTo(drawings);
        assertThat(roundTrip(Shape.class, shapes)).isEqualTo(shapes);
    }

    private static Shape shape(Random random) {
        return List.of(new Circle(random.nextDouble()), new Square(random.nextInt()), new Dot(), Special.HEART)
                .get(random.nextInt(4));
    }

    @Test
    void aSealedClassThatIsNotAbstractIsOneOfItsOwnSubtypes() {
        Bird bird = new Bird();
        bird.legs = 2;
        bird.wings = 2;
        List<Animal> animals = List.of(new Animal(), bird);

        assertThat(roundTrip(Animal.class, animals))
                .usingRecursiveComparison()
                .withStrictTypeChecking()
                .isEqualTo(new ArrayList<>(animals));
    }

    sealed interface Signal {}

    static non-sealed class Ping implements Signal {}

    static final class LoudPing extends Ping {
        int volume;
    }

    @Test
    void aSubtypeWithoutPropertiesDoesNotSwallowThoseOfItsSubclass() {
        assertThat(roundTrip(Signal.class, List.of(new Ping()))).hasExactlyElementsOfTypes(Ping.class);
        assertThatThrownBy(() -> batchOf(Signal.class, List.of(new LoudPing())))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("'volume' would be lost");
    }

    @Test
    void aFileMayLackASubtypeButARowMustHaveExactlyOne() {
        record Fields(Circle circle, Boolean dot, Square triangle) {}
        Circle circle = new Circle(1);

        assertThat(read(batchOf(Fields.class, List.of(new Fields(circle, false, null))), Shape.class))
                .containsExactly(circle);
        assertThatThrownBy(() -> read(batchOf(Fields.class, List.of(new Fields(circle, true, null))), Shape.class))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("cannot be both");
        assertThatThrownBy(() ->
                        read(batchOf(Fields.class, List.of(new Fields(null, null, new Square(1)))), Shape.class))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Row 0", "a subtype that this program lacks");
    }

    @Test
    void aGivenSchemaMayRenameTheSubtypes() {
        Schema schema = Schema.of(
                optional("FAILED", Type.struct(required("reason", Type.string()))),
                optional("OK", Type.struct(required("value", Type.int64()))));
        List<Result<Integer>> results = List.of(new Ok<>(1), new Failed<>("no"));

        assertThat(roundTrip(RecordType.of(new TypeToken<Result<Integer>>() {}).withSchema(schema), results))
                .isEqualTo(results);
    }
}
