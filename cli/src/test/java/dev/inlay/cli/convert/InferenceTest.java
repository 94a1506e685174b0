package dev.inlay.cli.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.schema.Schema;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest {
    @TempDir
    Path folder;

    private Converted column(String values, Object... options) {
        String rows = Stream.of(values.split(" & "))
                .map(value -> "1\t" + value + "\n")
                .collect(Collectors.joining());
        return Converted.text(folder, "in.tsv", "id\tx\n" + rows, options);
    }

    private static String shown(Converted result) {
        return result.column("x").stream()
                .map(value -> value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value))
                .collect(Collectors.joining(" & "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 & -9223372036854775808 & 9223372036854775807 | int64 | 1 & -9223372036854775808 & 9223372036854775807
            1 & 9223372036854775808                | decimal(38,0) | 1 & 9223372036854775808
            18446744073709551617 & -5              | decimal(38,0) | 18446744073709551617 & -5
            19.99 & 5.25                           | decimal(18,2) | 19.99 & 5.25
            1.50 & 2 & 0.125                       | decimal(18,3) | 1.500 & 2.000 & 0.125
            0.1 & 2.25 & 3 & .5                    | double        | 0.1 & 2.25 & 3.0 & 0.5
            0.30000000000000004 & 1e-7 & 1E+22     | double        | 0.30000000000000004 & 1.0E-7 & 1.0E22
            1.5 & NaN & -inf & 5e-324              | double        | 1.5 & NaN & -Infinity & 4.9E-324
            -0.0 & 1                               | double        | -0.0 & 1.0
            0.5 & 9007199254740993                 | decimal(18,1) | 0.5 & 9007199254740993.0
            0.10000000000000001 & 1e2              | decimal(38,17) | 0.10000000000000001 & 100.00000000000000000
            3.14159265358979323846                 | decimal(38,20) | 3.14159265358979323846
            1,5 & 2,25 & 1.234,5                   | double        | 1.5 & 2.25 & 1234.5
            1,234.50 & \u22127.25                  | decimal(18,2) | 1234.50 & -7.25
            1\u00a0234,50 & 7,25                   | decimal(18,2) | 1234.50 & 7.25
            1,234 & 1,234,567                      | int64         | 1234 & 1234567
            TRUE & false                           | boolean       | true & false
            2024-02-29 & 0001-01-01 & 9999-12-31   | date          | 2024-02-29 & 0001-01-01 & 9999-12-31
            03/04/2024 & 25/04/2024                | date          | 2024-04-03 & 2024-04-25
            3/4/2024 & 4/25/2024                   | date          | 2024-03-04 & 2024-04-25
            31.01.2024 & 2024/1/5                  | date          | 2024-01-31 & 2024-01-05
            3 Jan 2024 & 04-SEP-2024 & March 5, 2024 | date        | 2024-01-03 & 2024-09-04 & 2024-03-05
            1969-12-31 23:59:59.999999 & 2024-01-02T03:04 | local timestamp(micros) | 1969-12-31T23:59:59.999999 & 2024-01-02T03:04
            1/31/2024 12:05 AM & 1/31/2024 1:05:09 pm | local timestamp(micros) | 2024-01-31T00:05 & 2024-01-31T13:05:09
            2024-01-01T00:30:00+01:00 & 2024-01-01 00:00:00Z | timestamp(micros) | 2023-12-31T23:30:00Z & 2024-01-01T00:00:00Z
            """)
    void choosesATypeThatKeepsEveryValue(String values, String type, String expected) {
        Converted result = column(values);
        assertThat(result.type("x")).isEqualTo(type);
        assertThat(shown(result)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            007 & 12                                    | --type x=int64
            +393331234567 & 5                           | --type x=int64
            1,234 & 5                                   | --decimal
            192.168.100.200 & 172.160.100.100           | --decimal
            333 123 456                                 | --decimal
            03/04/2024 & 05/06/2024                     | --date-order
            13/04/2024 & 04/13/2024                     | --date-order
            03/04/24                                    | --date-format
            1 & 2 & n/a                                 | --null x=n/a
            1 & (2.50)                                  | export plain numbers
            $5 & $7.50                                  | export plain numbers
            2024-01-01 & 2023-02-29                     | mend it
            1e400 & 1                                   | --type x=double
            1e-400                                      | --type x=double
            -0.0 & 0.10000000000000001                  | --type x=double
            123456789012345678901234567890123456789     | --type x=double
            2024-01-01T00:00:00.123456789               | timestamp(nanos)
            2024-01-01T00:00:00Z & 2024-01-01T00:00:00  | offset
            2024-01-01 & 2024-01-01T10:00:00            | local timestamp
            1 & true                                    | not spelled alike
            """)
    void keepsTheTextAndSaysWhy(String values, String hint) {
        Converted result = column(values);
        assertThat(result.type("x")).isEqualTo("string");
        assertThat(shown(result)).isEqualTo(values);
        assertThat(result.notes()).contains("Column 'x' stays text").contains(hint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,234 & 5               | --decimal     | point         | 1234 & 5
            1,234 & 5               | --decimal     | comma         | 1.234 & 5.0
            03/04/2024              | --date-order  | dmy           | 2024-04-03
            03/04/2024              | --date-order  | mdy           | 2024-03-04
            03/04/24                | --date-format | dd/MM/yy      | 2024-04-03
            20240403                | --date-format | yyyyMMdd      | 2024-04-03
            1 & n/a                 | --null        | n/a           | 1 & null
            007 & +39 & 2.0         | --type        | x=int16       | 7 & 39 & 2
            1.50 & 007              | --type        | x=string      | 1.50 & 007
            0.10000000000000001     | --type        | x=double      | 0.1
            18446744073709551615    | --type        | x=uint64      | 18446744073709551615
            yes & 0                 | --type        | x=boolean     | true & false
            9:30 & 23:59:59.5       | --type        | x=time        | 09:30 & 23:59:59.500
            2024-01-01T00:00:00.123456789 | --type  | x=local timestamp(nanos) | 2024-01-01T00:00:00.123456789
            """)
    void anOptionDecides(String values, String option, String argument, String expected) {
        assertThat(shown(column(values, option, argument))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            300 | int8
            1.5 | int64
            1.005 | decimal(9,2)
            1e9999 | decimal(38,0)
            1e400 | double
            1e39 | float
            1,234 | double
            03/04/2024 | date
            2024-01-01T10:00 | date
            2024-01-01T10:00 | timestamp
            2024-01-01T10:00:00.0000001Z | timestamp
            9999-01-01T10:00:00Z | timestamp(nanos)
            """)
    void aChosenTypeNeverRoundsWrapsOrGuesses(String value, String type) {
        assertThat(Converted.failure(folder, "in.tsv", "id\tx\n1\t" + value + "\n", "--type", "x=" + type))
                .contains("line 2", "'" + value + "'", "column 'x'");
    }

    @Test
    void aPointBeforeThreeDigitsIsInDoubtAmongSemicolonsOrDecimalCommas() {
        Converted result = Converted.text(folder, "in.csv", "a;b\n1.234;1.234\n5;0.5\n");
        assertThat(result.column("a")).containsExactly("1.234", "5");
        assertThat(result.column("b")).containsExactly(1.234, 0.5);
        assertThat(Converted.text(folder, "in.tsv", "a\tb\n1.234\t0,5\n").rows())
                .containsExactly(Map.of("a", "1.234", "b", 0.5));
        assertThat(Converted.failure(folder, "in.csv", "a;b\n1.234;x\n", "--type", "a=double"))
                .contains("--decimal");
        assertThat(result.notes()).contains("--decimal");
    }

    @Test
    void quotedEmptyTextIsNotNull() {
        Converted result = Converted.text(folder, "in.csv", "s,n,both\n\"\",\"\",\"\"\n,\"2\",\nx,\"3\",3\n");
        assertThat(result.column("s")).containsExactly("", null, "x");
        assertThat(result.column("n")).containsExactly(null, 2L, 3L);
        assertThat(result.column("both")).containsExactly("", null, "3");
    }

    @Test
    void theSchemaIsPrintedAndCanBeGivenBack() {
        Converted inferred = Converted.text(folder, "in.csv", "id,my day\n1,2024-01-01\n");
        assertThat(Schema.parse(inferred.out())).isEqualTo(inferred.schema());
        Converted given = Converted.text(folder, "in.csv", "my day\n2024-01-02\n", "--schema", inferred.out());
        assertThat(given.rows().toString()).isEqualTo("[{id=null, my day=2024-01-02}]");
        assertThat(Converted.failure(folder, "in.csv", "id,more\n1,2\n", "--schema", inferred.out()))
                .contains("'more'", "--schema");
        assertThat(Converted.failure(folder, "in.csv", "id\n1\n", "--type", "di=int8"))
                .contains("'di'");
    }
}
