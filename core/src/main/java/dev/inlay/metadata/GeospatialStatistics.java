package dev.inlay.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the shapes in a chunk of GEOMETRY or GEOGRAPHY.
 *
 * @param box what holds them all; null if that is not known, or if they have no coordinates
 * @param types their ISO WKB codes, such as 1 for a point and 1003 for a polygon with Z; empty if not known
 */
public record GeospatialStatistics(@Nullable BoundingBox box, List<Integer> types) {
    /** Nothing is known. */
    public static final GeospatialStatistics NONE = new GeospatialStatistics(null, List.of());

    public GeospatialStatistics {
        types = List.copyOf(types);
    }
}
