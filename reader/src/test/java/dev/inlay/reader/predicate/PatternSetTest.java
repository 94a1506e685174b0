package dev.inlay.reader.predicate;

import static dev.inlay.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.filter.Filter;
import dev.inlay.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PatternSetTest {
    @Test
    void matchesWhatARegularExpressionDoes() {
        Random random = new Random(154);
        for (int round = 0; round < 1500; round++) {
            List<String> letters = List.of(
                            List.of("a", "b"),
                            List.of("a", "A", "k", "\u212A", "Ⱥ", "ⱥ"),
                            List.of("σ", "ς", "Σ", "𐐀", "𐐨", "\n"))
                    .get(round % 3);
            IntFunction<String> text = length -> Stream.generate(() -> letters.get(random.nextInt(letters.size())))
                    .limit(length)
                    .collect(Collectors.joining());
            String source = text.apply(random.nextInt(round % 10 == 0 ? 200 : 9));
            // The pattern is made from one of the values, so that long ones match too.
            StringBuilder pattern = new StringBuilder(random.nextBoolean() ? "%" : "");
            int gaps = random.nextInt(3);
            source.codePoints()
                    .forEach(c -> pattern.append(
                            random.nextInt(8) < gaps
                                    ? "_"
                                    : random.nextInt(2 + source.length()) == 0 ? "%" : Character.toString(c)));
            pattern.append(random.nextBoolean() ? "%" : "");
            List<Object> values = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                values.add(text.apply(random.nextInt(3) * random.nextInt(9))
                        + (i % 2 == 0 ? source : "")
                        + text.apply(random.nextInt(3)));
            }
            boolean anyCase = random.nextBoolean();
            Pattern regex = Pattern.compile(
                    pattern.toString().replace("_", ".").replace("%", ".*"),
                    Pattern.DOTALL | (anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0));
            Filter filter = anyCase ? col("x").ilike(pattern.toString()) : col("x").like(pattern.toString());
            assertThat(OneColumn.of(Type.string(), values.toArray()).where(filter))
                    .as("%s", filter)
                    .isEqualTo(values.stream()
                            .filter(value -> regex.matcher((String) value).matches())
                            .toList());
        }
    }

    /** Backtracking would never end on these, and starting afresh at each character would take 10^11 steps. */
    @Test
    void neverStepsBack() {
        OneColumn column = OneColumn.of(Type.string(), "a".repeat(1_000_000));
        for (String pattern :
                List.of("%a".repeat(1000) + "%b%", "%" + "a".repeat(100_000) + "ba%", "%" + "a_".repeat(100) + "b%")) {
            assertThat(column.where(col("x").like(pattern))).isEmpty();
            assertThat(column.where(col("x").ilike(pattern.replace('b', 'A')))).hasSize(1);
        }
    }

    @Test
    void foldsOneCharacterToOneAndLeavesTheTurkishLettersAlone() {
        OneColumn column = OneColumn.of(Type.string(), "i", "I", "İ", "ı", "ß", "ẞ", "ss", null);
        assertThat(column.where("x ILIKE 'I'")).containsExactly("i", "I");
        assertThat(column.where("x ILIKE 'ß'")).containsExactly("ß", "ẞ");
        assertThat(column.where("x NOT ILIKE '_'")).containsExactly("ss");
    }

    /** Pruning by a prefix rests on the first, and the size of the folding buffer on the second. */
    @Test
    void everyCharacterIsAmongItsCasesAndGrowsByHalfAtMost() {
        assertThat(IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                        .filter(c -> !Characters.cases(c).contains(c)
                                || 2 * Characters.length(Characters.fold(c)) > 3 * Characters.length(c)))
                .isEmpty();
    }

    @Test
    void aStrayByteIsOneCharacter() {
        byte[] cut = {(byte) 0xE2, (byte) 0x82, 'A'};
        byte[] overlong = {(byte) 0xC1, (byte) 0x81};
        OneColumn column = OneColumn.of(Type.binary(), cut, overlong, new byte[] {-1});
        assertThat(column.where("x ILIKE '__a'")).containsExactly((Object) cut);
        assertThat(column.where("x LIKE '__'")).containsExactly((Object) overlong);
        assertThat(column.where("x LIKE '%A%'")).containsExactly((Object) cut);
    }

    @Test
    void noCharacterOfASuffixOrOfContainedTextIsAWildcard() {
        OneColumn column = OneColumn.of(Type.string(), "5%", "50", "a_b", "acb");
        assertThat(column.where(col("x").endsWith("%"))).containsExactly("5%");
        assertThat(column.where(col("x").containsText("_"))).containsExactly("a_b");
        assertThatThrownBy(() -> column.where(col("x").like("%\uD800_"))).isInstanceOf(InvalidValueException.class);
    }
}
