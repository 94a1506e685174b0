package dev.inlay.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.FilterSyntaxException;
import dev.inlay.SchemaException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnPathTest {
    @Test
    void anyNamesPrintAsTextThatParsesBack() {
        ColumnPath path = ColumnPath.of("a", "b.c", "say \"hi\"", "", "1st", "città");
        assertThat(path).hasToString("a.\"b.c\".\"say \"\"hi\"\"\".\"\".\"1st\".città");
        assertThat(ColumnPath.parse(path.toString())).isEqualTo(path);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.", ".a", "a..b", "\"a", "\"a\"b"})
    void brokenTextIsASyntaxError(String text) {
        assertThatThrownBy(() -> ColumnPath.parse(text)).isInstanceOf(FilterSyntaxException.class);
    }

    @Test
    void exactCaseWinsAndAnAmbiguousNameIsAnError() {
        Schema schema = Schema.of(
                Field.required("val", Type.int32()),
                Field.required("VAL", Type.int32()),
                Field.required("Other", Type.int32()));
        assertThat(schema.indexOf("VAL")).isEqualTo(1);
        assertThat(schema.indexOf("other")).isEqualTo(2);
        assertThatThrownBy(() -> schema.indexOf("Val"))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("[val, VAL]");
    }
}
