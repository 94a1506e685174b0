package dev.inlay.cli.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvCommentsTest {
    @TempDir
    Path folder;

    private Converted csv(String text, Object... options) {
        return Converted.text(folder, "in.csv", text, options);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# exported, by a tool\n",
                "#exported,today\n",
                "# one\r\n\r\n#two\r\n",
                "# a,\"open\n",
                "#\n",
                "# a;b;c;d\n# e;f;g;h\n",
                "# note,\n",
                "Title\n\n# a, b\n\n"
            })
    void linesAboveTheHeaderAreLeftOut(String comments) {
        Converted result = csv(comments + "id,name\n1,#a\n");
        assertThat(result.rows()).containsExactly(Map.of("id", 1L, "name", "#a"));
        assertThat(result.notes()).contains("left out", "--skip");
    }

    @Test
    void commentsAreFoundAboveAnyTable() {
        assertThat(csv("# a, b\nname,city\nAnn,Rome\n").rows()).hasToString("[{name=Ann, city=Rome}]");
        assertThat(csv("#note\nname\nAnn\n").rows()).hasToString("[{name=Ann}]");
        assertThat(csv("# a, b\n".repeat(30_000) + "id;name\n1;x\n").rows()).hasToString("[{id=1, name=x}]");
        assertThat(csv("# a, b\nid," + "n".repeat(70_000) + "\n1,x\n").column("id"))
                .containsExactly(1L);
        assertThat(csv("# a, b\n1,x\n", "--no-header").rows()).hasToString("[{column_1=1, column_2=x}]");
    }

    @Test
    void aHeaderAndRowsMayStartWithTheSign() {
        assertThat(csv("#,name\n1,Ann\n").rows()).hasToString("[{#=1, name=Ann}]");
        assertThat(csv("# made by a tool\n#name,city\nAnn,Rome\n").rows()).hasToString("[{#name=Ann, city=Rome}]");
        assertThat(csv("# of items,price\n3,4.5\n").rows()).hasToString("[{# of items=3, price=4.5}]");
        assertThat(csv("#hex,name\n#fff,white\nred,red\n").column("#hex")).containsExactly("#fff", "red");
        assertThat(csv("#fff,1\n#000,2\n", "--no-header").rows()).hasSize(2);
        assertThat(csv("# a,b\nx,y\n", "--skip", 0).rows()).hasToString("[{# a=x, b=y}]");
    }
}
