package dev.inlay.writer.column;

import dev.inlay.LimitExceededException;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.Column;
import java.util.List;

/**
 * How one column is written.
 *
 * @param encodings the encodings to choose from when there is no dictionary; the first wins ties
 * @param dictionaryBytes the limit of a dictionary, or 0 for none
 * @param dictionaryForced whether a dictionary is used without measuring
 * @param falsePositives the bloom filter's share of them, or 0 for no filter
 */
public record ColumnSettings(
        Column column,
        Compression compression,
        List<Encoding> encodings,
        int dictionaryBytes,
        boolean dictionaryForced,
        double falsePositives,
        boolean pagesV2,
        int pageBytes) {
    LimitExceededException place(LimitExceededException failure) {
        return failure.at("column '" + column + "'");
    }
}
