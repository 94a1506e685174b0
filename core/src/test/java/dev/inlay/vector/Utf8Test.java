package dev.inlay.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import org.junit.jupiter.api.Test;

class Utf8Test {
    @Test
    void anUnpairedSurrogateIsFoundAtEveryPlaceAndAQuestionMarkIsKept() {
        for (int before = 0; before < 20; before++) {
            for (int after = 0; after < 10; after++) {
                String text = "a".repeat(before) + "?" + "é".repeat(after);
                assertThat(Utf8.encode(text)).isEqualTo(text.getBytes(UTF_8));
                assertThatThrownBy(() -> Utf8.encode(text.replace('?', (char) 0xD800)))
                        .isInstanceOf(InvalidValueException.class)
                        .hasMessageEndingWith("index " + before);
            }
        }
    }

    @Test
    void aMalformedByteIsFoundAtEveryPlace() {
        for (int at = 0; at < 100; at++) {
            byte[] bytes = "a".repeat(100).getBytes(UTF_8);
            bytes[at] = (byte) 0x80;
            assertThat(Utf8.isValid(bytes, 0, bytes.length)).isFalse();
            assertThat(Utf8.isValid(bytes, 0, at)).isTrue();
        }
    }
}
