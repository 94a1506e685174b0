package dev.inlay.test.classes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.ParquetReader;
import dev.inlay.record.Decimal;
import dev.inlay.record.Name;
import dev.inlay.record.RecordType;
import dev.inlay.schema.Field;
import dev.inlay.writer.ParquetWriter;
import java.beans.ConstructorProperties;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import lombok.AllArgsConstructor;
import lombok.Builder;
import lombok.Data;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.NoArgsConstructor;
import lombok.NonNull;
import lombok.Value;
import lombok.experimental.Accessors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These classes are compiled as Lombok does by default: without the names of their parameters. */
class LombokTest {
    @Value
    @Builder
    static class Person {
        @NonNull
        String first;

        @Name("family")
        String last;

        boolean isAdult;

        @Decimal(precision = 9, scale = 2)
        BigDecimal salary;

        List<Address> addresses;
        Badge badge;
    }

    @Data
    static class Place {
        private String country;
    }

    @Data
    @EqualsAndHashCode(callSuper = true)
    @NoArgsConstructor
    @AllArgsConstructor
    static class Address extends Place {
        private String city;
        private int xCoord;
    }

    @Value(staticConstructor = "of")
    @Accessors(fluent = true)
    static class Badge {
        long number;
        long issuer;
    }

    @Test
    void valuesBuildersAndBeansSurvive(@TempDir Path folder) throws IOException {
        Random random = new Random(15);
        List<Person> people = Stream.generate(() -> person(random)).limit(200).toList();
        Path path = folder.resolve("people.parquet");

        ParquetWriter.to(path).writeAll(Person.class, people);

        assertThat(ParquetReader.readAll(path, Person.class)).isEqualTo(people);
        assertThat(RecordType.of(Person.class).schema().fields())
                .extracting(Field::name)
                .containsExactly("first", "family", "isAdult", "salary", "addresses", "badge");
    }

    @Getter
    static class Trimmed {
        private final String a;
        private final String b;

        @ConstructorProperties({"b", "a"})
        Trimmed(String first, String second) {
            this.a = second.strip();
            this.b = first.strip();
        }
    }

    @Test
    void constructorPropertiesNameTheParameters(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("trimmed.parquet");
        ParquetWriter.to(path).writeAll(Trimmed.class, List.of(new Trimmed("b", "a")));

        Trimmed read = ParquetReader.readAll(path, Trimmed.class).get(0);

        assertThat(List.of(read.getA(), read.getB())).containsExactly("a", "b");
    }

    private static Person person(Random random) {
        Address address = new Address("city " + random.nextInt(9), random.nextInt());
        address.setCountry(random.nextBoolean() ? null : "IT");
        return Person.builder()
                .first("first " + random.nextInt())
                .last(random.nextBoolean() ? null : "last")
                .isAdult(random.nextBoolean())
                .salary(BigDecimal.valueOf(random.nextInt(100_000), 2))
                .addresses(List.of(address))
                .badge(Badge.of(random.nextLong(), random.nextLong()))
                .build();
    }
}
