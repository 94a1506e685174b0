package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnOptionsTest {
    @TempDir
    Path folder;

    private Converted csv(String text, Object... options) {
        return Converted.text(folder, "in.csv", text, options);
    }

    @Test
    void aDecimalMarkIsForOneColumnOrSaysWhichItChanged() {
        String text = "price;code;n;ip\n1,234;1.234;5;192.168.100.200\n";
        Converted one = csv(text, "--decimal", "price=comma");
        assertThat(one.rows()).hasToString("[{price=1.234, code=1.234, n=5, ip=192.168.100.200}]");
        assertThat(one.notes()).contains("--decimal code=point").doesNotContain("changed");
        Converted all = csv(text, "--decimal", "comma");
        assertThat(all.rows()).hasToString("[{price=1.234, code=1234, n=5, ip=192.168.100.200}]");
        assertThat(all.notes())
                .contains(
                        "--decimal changed columns 'price' ('1,234'), 'code' ('1.234');",
                        "--decimal price=comma",
                        "IP address");
        assertThat(csv(text, "--decimal", "code=point", "--decimal", "comma", "--decimal", "ip=comma")
                        .rows())
                .hasToString("[{price=1.234, code=1.234, n=5, ip=192168100200}]");
        assertThat(csv("a;b\n1.234;0.5\n", "--decimal", "point").notes()).contains("changed column 'a' ('1.234');");
        assertThat(csv("a;b\n1,5;0.5\n", "--decimal", "comma").notes()).contains("'b' stays text", "--decimal b=point");
    }

    @Test
    void aDateFormatIsForOneColumnOrSaysWhichItChanged() {
        String text = "day,order,other\n20240403,20240101,20240101\n20240404,20240102,12345678\n";
        assertThat(csv(text, "--date-format", "day=yyyyMMdd").rows().get(0))
                .hasToString("{day=2024-04-03, order=20240101, other=20240101}");
        Converted all = csv(text, "--date-format", "yyyyMMdd");
        assertThat(all.type("other")).isEqualTo("int64");
        assertThat(all.notes()).contains("changed columns 'day' ('20240403'), 'order' ('20240101');", "day=yyyyMMdd");
        assertThat(csv(text, "--date-format", "other=yyyyMMdd").notes()).contains("'other' holds no dates");
    }

    @Test
    void aDateOrderIsForOneColumnOrSaysWhichItChanged() {
        String text = "eu,us,iso\n03/04/2024,03/04/2024,2024-01-01\n";
        assertThat(csv(text, "--date-order", "dmy", "--date-order", "us=MDY").rows())
                .hasToString("[{eu=2024-04-03, us=2024-03-04, iso=2024-01-01}]");
        assertThat(csv(text, "--date-order", "dmy").notes())
                .contains("changed columns 'eu' ('03/04/2024'), 'us' ('03/04/2024');");
        assertThat(csv(text).notes()).contains("--date-order us=dmy or --date-order us=mdy");
    }

    @Test
    void aNullIsForOneColumnOrSaysWhichItChanged() {
        String text = "country,the size\n" + "IT,1\n".repeat(400_000) + "NA,2\nFR,NA\n";
        assertThat(csv(text).notes()).contains("--null 'the size=NA'");
        Converted one = csv(text, "--null", "the size=NA");
        assertThat(one.column("country")).endsWith("NA", "FR");
        assertThat(one.column("the size")).endsWith(new Object[] {2L, null});
        assertThat(one.notes()).startsWith("Wrote");
        assertThat(csv(text, "--null", "NA").notes())
                .contains("--null changed columns 'country' ('NA'), 'the size' ('NA');");
        assertThat(csv("a,b\nx=y,\"\"\n", "--null", "=x=y", "--null", "b=").rows())
                .hasToString("[{a=null, b=null}]");
    }

    @Test
    void trimmingIsForOneColumnOrSaysWhichItChanged() {
        String text = "a,b,c\n x , y ,z\n";
        Converted one = csv(text, "--trim=a");
        assertThat(one.rows()).containsExactly(Map.of("a", "x", "b", " y ", "c", "z"));
        assertThat(one.notes()).contains("--trim=b removes");
        Path in = Converted.save(folder, "in.csv", text.getBytes(UTF_8));
        assertThat(Run.inlay("convert", "--trim", in, folder.resolve("out.parquet"))
                        .err())
                .contains("--trim changed columns 'a' (' x '), 'b' (' y ');", "Wrote 1 row");
    }

    @Test
    void optionsReachIntoJsonAndLeaveItsNumbersAlone() {
        Converted result = Converted.text(
                folder,
                "in.json",
                "{\"o\":{\"d\":\"03/04/24\"},\"p\":\"1,234\"}{\"p\":1.234}",
                "--date-format",
                "o.d=dd/MM/yy",
                "--decimal",
                "comma",
                "--type",
                "p=double");
        assertThat(result.rows()).hasToString("[{o={d=2024-04-03}, p=1.234}, {o=null, p=1.234}]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--null=b=NA",
                "--decimal=b=comma",
                "--date-order=b=dmy",
                "--date-format=b=yy",
                "--trim=b",
                "--round=b"
            })
    void anUnknownColumnIsAnError(String option) {
        assertThat(Converted.failure(folder, "in.csv", "a\n1\n", option)).contains("names 'b', but the columns are a");
    }
}
