package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.io.NumberOutput;

class ScannersTest {
    @Test
    void aNumberIsADoubleExactlyIfItIsTheShortestTextOfOne() {
        Random random = new Random(1);
        NumberText number = new NumberText();
        int kept = 0;
        for (int i = 0; i < 60_000; i++) {
            double near = i % 50 == 0
                    ? Math.scalb(1.0, random.nextInt(120) - 60)
                    : random.nextDouble() * Math.pow(10, random.nextInt(30) - 10);
            BigDecimal exact = switch (i % 3) {
                case 0 -> new BigDecimal(NumberOutput.toString(near, true));
                case 1 -> new BigDecimal(near).round(new MathContext(14 + random.nextInt(6)));
                default ->
                    BigDecimal.valueOf(
                            random.nextLong(100_000_000_000_000_000L) >> random.nextInt(8), random.nextInt(24));
            };
            String text = i % 2 == 0 ? exact.toPlainString() : exact.toString();
            double expected = Double.parseDouble(text);
            boolean shortest = new BigDecimal(NumberOutput.toString(expected, true)).compareTo(exact) == 0;

            assertThat(number.parse((text + "12345678").getBytes(UTF_8), 0, text.length(), (byte) '.'))
                    .as(text)
                    .isTrue();
            assertThat(number.toDouble()).as(text).isEqualTo(shortest);
            assertThat(number.nearest).as(text).isEqualTo(expected);
            assertThat(number.toDecimal()).isEqualByComparingTo(exact);
            kept += shortest ? 1 : 0;
        }
        assertThat(kept).isBetween(25_000, 55_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-",
                ".",
                "1.",
                "1..2",
                "1.2.3",
                "e5",
                "1e",
                "1e+",
                "--1",
                "1,23",
                "1,2345",
                "1,234 567",
                "0x10",
                "1_000",
                "1d",
                "Nan",
                "1e99999999999"
            })
    void otherTextIsNoNumber(String text) {
        assertThat(new NumberText().parse((text + "12345678").getBytes(UTF_8), 0, text.length(), (byte) '.'))
                .isFalse();
    }

    @Test
    void datesAgreeWithTheJdk() {
        TimeText time = new TimeText();
        for (LocalDate day = LocalDate.of(1, 1, 1);
                day.getYear() < 10_000;
                day = day.plusDays(day.getYear() / 200 == 9 ? 1 : 97)) {
            assertThat(time.parse(day.toString().getBytes(UTF_8), 0, 10)).isTrue();
            assertThat(time.day(null)).isEqualTo(day.toEpochDay());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1900-02-29",
                "2024-04-31",
                "2024-00-10",
                "0000-00-00",
                "2024-01-01x",
                "2024-01-01T24:00",
                "2024-01-01 23:59:60",
                "2024-01-01 10:00:00.",
                "2024-01-01 10:00:00.1234567891",
                "2024-01-01 10:00 CET",
                "2024-01-01 13:00 PM",
                "2024.1.5",
                "1 2 2024",
                "1/2-2024",
                "Ju 1 2024"
            })
    void otherTextIsNoDate(String text) {
        assertThat(new TimeText().parse(text.getBytes(UTF_8), 0, text.length())).isFalse();
    }

    @Test
    void plainNumbersOfEveryLengthAreToldFromOtherText() {
        Random random = new Random(1);
        NumberText number = new NumberText();
        Pattern plain = Pattern.compile("(0|[1-9][0-9]*)(\\.[0-9]+)?");
        String alphabet = "0123456789".repeat(4) + "..../:,é";
        for (int i = 0; i < 100_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(19), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
            byte[] bytes = ("1" + text + "1.345678").getBytes(UTF_8);
            long digits = number.parsePlain(bytes, 1, bytes.length - 8, (byte) '.');
            assertThat(digits < 0 ? null : BigDecimal.valueOf(digits, number.scale))
                    .as("%s", text)
                    .isEqualTo(plain.matcher(text).matches() ? new BigDecimal(text.toString()) : null);
        }
    }

    @Test
    void anyWrongByteSpoilsAnIsoTimestamp() {
        byte[] valid = "2024-01-31T23:59:58".getBytes(UTF_8);
        assertThat(TimeText.isoSecond(valid, 10)).isEqualTo(86_398);
        for (int at = 0; at < valid.length; at++) {
            for (int wrong = 0; wrong < 256; wrong++) {
                byte[] text = valid.clone();
                text[at] = (byte) wrong;
                if (!new String(text, UTF_8).matches("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d")) {
                    assertThat(at < 10 ? TimeText.isoDay(text, 0) : TimeText.isoSecond(text, 10))
                            .as("%d at %d", wrong, at)
                            .isEqualTo(at < 10 ? TimeText.NO_DAY : -1);
                }
            }
        }
    }
}
