package dev.inlay.format.footer;

import static dev.inlay.format.thrift.CompactReader.END;
import static dev.inlay.metadata.Statistics.UNKNOWN;

import dev.inlay.format.thrift.CompactReader;
import org.jspecify.annotations.Nullable;

/** Thrift's Statistics of a chunk as they are stored. Nothing changes after the constructor. */
final class StatisticsFields {
    byte @Nullable [] deprecatedMax;
    byte @Nullable [] deprecatedMin;
    byte @Nullable [] max;
    byte @Nullable [] min;
    boolean maxExact;
    boolean minExact;
    long nullCount = UNKNOWN;
    long nanCount = UNKNOWN;

    /** Those of a chunk that has none. */
    StatisticsFields() {}

    StatisticsFields(CompactReader in) {
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> deprecatedMax = in.binary();
                case 2 -> deprecatedMin = in.binary();
                case 3 -> nullCount = in.i64(UNKNOWN);
                case 5 -> max = in.binary();
                case 6 -> min = in.binary();
                case 7 -> maxExact = in.bool(false);
                case 8 -> minExact = in.bool(false);
                case 9 -> nanCount = in.i64(UNKNOWN);
                default -> in.skip();
            }
        }
    }
}
