package dev.inlay.format.thrift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import java.util.HexFormat;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CompactProtocolTest {
    @Example
    void fieldsAreWrittenAsTheProtocolSays() {
        CompactWriter out =
                new CompactWriter().i32(1, -2).bool(2, false).string(20, "a").i64(-1, 64);
        out.list(1, WireType.BOOLEAN, 2).element(true).element(false);
        assertThat(HexFormat.of().formatHex(out.finish()))
                .isEqualTo("1503" + "12" + "08280161" + "06018001" + "29210102" + "00");
    }

    @Property(seed = "7")
    void anyIdAndNumberReadBack(@ForAll short id, @ForAll long value) {
        byte[] bytes = new CompactWriter().i64(id, value).finish();
        CompactReader in = new CompactReader(bytes, 0, bytes.length);
        assertThat(in.firstField()).isEqualTo(id);
        assertThat(in.i64(0)).isEqualTo(value);
        assertThat(in.nextField(id)).isEqualTo(CompactReader.END);
    }

    @Example
    void everyTypeCanBeSkipped() {
        String scalars = "11" + "12" + "1305" + "1401" + "17" + "00".repeat(8) + "1d" + "00".repeat(16);
        String set = "1a" + "210102";
        String longList = "19" + "f310" + "07".repeat(16);
        String maps = "1b" + "00" + "1b" + "018c" + "0161" + "150200";
        String longBinary = "18" + "8101" + "00".repeat(129);
        CompactReader in = reader(scalars + set + longList + maps + longBinary + "00" + "ff");
        in.skip();
        assertThat(in.remaining()).isEqualTo(1);
    }

    @Example
    void endlessNestingAndImpossibleValuesAreCorruptNotIncomplete() {
        for (String hex : new String[] {"1c".repeat(10_000), "19".repeat(10_000), "1e00", "18ffffffff7f00"}) {
            CompactReader in = reader(hex);
            assertThatThrownBy(in::skip).isInstanceOf(CorruptFileException.class);
            assertThat(in.ranOut()).isFalse();
        }
    }

    @Example
    void aNumberIsNeverNarrowed() {
        CompactReader in = reader("158080808010");
        in.firstField();
        assertThatThrownBy(() -> in.i32(0)).isInstanceOf(CorruptFileException.class);
    }

    private static CompactReader reader(String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        return new CompactReader(bytes, 0, bytes.length);
    }
}
