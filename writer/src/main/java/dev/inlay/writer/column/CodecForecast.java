package dev.inlay.writer.column;

import dev.inlay.codec.Compression;
import dev.inlay.metadata.Encoding;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a column's next pages are best compressed, judging by its earlier ones.
 *
 * @param likely the codec that their chunk is expected to get
 * @param lowerLevels for pages of some encodings, a level of the main codec that does as well in less time
 */
record CodecForecast(Compression likely, Map<Encoding, LowerLevel> lowerLevels) {
    /**
     * What a lower level made of one page. Numbers and random text have few matches, so a longer search is in vain.
     *
     * @param share the compressed size over the raw size
     * @param loss the share of the compressed size that the column's own level would have saved, which may be negative
     */
    record LowerLevel(Compression compression, double share, double loss) {
        /** Small shares vary much from page to page, and matter little. */
        private static final double SLACK = 0.1;

        /** Whether a page shrank as the one did that this level was chosen by. */
        boolean foresaw(double otherShare) {
            return Entropy.areAlike(share + SLACK, otherShare + SLACK);
        }
    }

    /** For a column of which nothing is known. */
    static CodecForecast first(ColumnSettings settings) {
        return new CodecForecast(settings.hasTwoCodecs() ? Compression.NONE : settings.compression(), Map.of());
    }

    CodecForecast expecting(Compression compression) {
        return new CodecForecast(compression, lowerLevels);
    }

    /** The same with another lower level for one encoding, or with none. */
    CodecForecast with(Encoding encoding, @Nullable LowerLevel level) {
        Map<Encoding, LowerLevel> levels = new EnumMap<>(Encoding.class);
        levels.putAll(lowerLevels);
        levels.compute(encoding, (same, old) -> level);
        return new CodecForecast(likely, levels);
    }
}
