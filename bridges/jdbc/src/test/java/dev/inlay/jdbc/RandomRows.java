package dev.inlay.jdbc;

import static dev.inlay.schema.Field.optional;
import static java.util.stream.Collectors.joining;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** Seeded rows with an id, and each type that a table keeps as it is: once alone and once in a list. */
final class RandomRows {
    private record Maker(Type type, Function<Random, Object> value) {}

    private static final List<String> PIECES =
            List.of("a", " ", "NULL", "\"", "'", "\\", "{", "}", ",", "\n", "é", "日", "😀");

    private static final List<Maker> MAKERS = List.of(
            new Maker(Type.bool(), Random::nextBoolean),
            new Maker(Type.integer(16, true), random -> (int) (short) random.nextInt()),
            new Maker(Type.int32(), random -> random.nextInt() >> random.nextInt(32)),
            new Maker(Type.int64(), random -> random.nextLong() >> random.nextInt(64)),
            new Maker(Type.float32(), random -> Float.intBitsToFloat(random.nextInt())),
            new Maker(
                    Type.float64(),
                    random -> random.nextInt(9) == 0
                            ? random.nextInt(-1, 2) / 0.0
                            : Double.longBitsToDouble(random.nextLong())),
            new Maker(Type.decimal(9, 2), random -> decimal(random, 29, 2)),
            new Maker(Type.decimal(18, 18), random -> decimal(random, 59, 18)),
            new Maker(Type.decimal(60, 10), random -> decimal(random, 199, 10)),
            new Maker(
                    Type.string(),
                    random -> random.ints(random.nextInt(4), 0, PIECES.size())
                            .mapToObj(PIECES::get)
                            .collect(joining())),
            new Maker(Type.json(), random -> "{\"é\":[" + random.nextInt() + ",null,\"\\\"\"]}"),
            new Maker(Type.binary(), random -> new BigInteger(random.nextInt(99), random).toByteArray()),
            new Maker(Type.uuid(), random -> new UUID(random.nextLong(), random.nextLong())),
            new Maker(Type.date(), random -> LocalDate.ofInstant(instant(random), ZoneOffset.UTC)),
            new Maker(Type.time(TimeUnit.MICROS), random -> LocalTime.ofInstant(instant(random), ZoneOffset.UTC)),
            new Maker(
                    Type.localTimestamp(TimeUnit.MICROS),
                    random -> LocalDateTime.ofInstant(instant(random), ZoneOffset.UTC)),
            new Maker(Type.timestamp(TimeUnit.MICROS), RandomRows::instant));

    static final Schema SCHEMA = schema();

    private RandomRows() {}

    private static Schema schema() {
        List<Field> fields = new ArrayList<>(List.of(optional("id", Type.int32())));
        for (Maker maker : MAKERS) {
            fields.add(optional("one " + maker.type, maker.type));
            fields.add(optional("many " + maker.type, Type.list(maker.type)));
        }
        return Schema.of(fields);
    }

    static List<List<Object>> of(long seed, int count) {
        Random random = new Random(seed);
        List<List<Object>> rows = new ArrayList<>();
        for (int id = 0; id < count; id++) {
            List<Object> row = new ArrayList<>(List.of(id));
            for (Maker maker : MAKERS) {
                row.add(orNull(random, maker.value));
                row.add(orNull(
                        random,
                        any -> Stream.generate(() -> orNull(random, maker.value))
                                .limit(random.nextInt(4))
                                .toList()));
            }
            rows.add(row);
        }
        return rows;
    }

    private static Object orNull(Random random, Function<Random, Object> value) {
        return random.nextInt(8) == 0 ? null : value.apply(random);
    }

    private static BigDecimal decimal(Random random, int bits, int scale) {
        BigDecimal value = new BigDecimal(new BigInteger(random.nextInt(bits + 1), random), scale);
        return random.nextBoolean() ? value : value.negate();
    }

    /** Between about 2800 BC and AD 14600, but for the leap days BC, which PostgreSQL's driver cannot read. */
    private static Instant instant(Random random) {
        Instant instant = Instant.ofEpochSecond(
                random.nextLong(-150_000_000_000L, 400_000_000_000L), 1000L * random.nextInt(1_000_000));
        // The driver is given the local time of the session, which may lie on the next or the last day.
        LocalDate day = LocalDate.ofInstant(instant, ZoneOffset.UTC);
        return day.getYear() < 1 && Math.abs(day.getDayOfYear() - 60) <= 1 ? instant(random) : instant;
    }
}
