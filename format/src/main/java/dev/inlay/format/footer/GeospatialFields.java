package dev.inlay.format.footer;

import static dev.inlay.format.thrift.CompactReader.END;

import dev.inlay.format.thrift.CompactReader;
import dev.inlay.format.thrift.WireType;
import dev.inlay.metadata.BoundingBox;
import dev.inlay.metadata.GeospatialStatistics;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Parses Thrift's GeospatialStatistics. */
final class GeospatialFields {
    private static final int BOUNDS = 8;

    /** WKB has far fewer types. */
    private static final int MOST_TYPES = 256;

    private GeospatialFields() {}

    static GeospatialStatistics parse(CompactReader in) {
        BoundingBox box = null;
        List<Integer> types = List.of();
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> box = parseBox(in);
                case 2 -> types = parseTypes(in);
                default -> in.skip();
            }
        }
        return new GeospatialStatistics(box, types);
    }

    /** An axis with NaN or with its bounds reversed says nothing, except that X may wrap around. */
    private static @Nullable BoundingBox parseBox(CompactReader in) {
        double[] bounds = new double[BOUNDS];
        Arrays.fill(bounds, Double.NaN);
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            if (id >= 1 && id <= BOUNDS) {
                bounds[id - 1] = in.f64(Double.NaN);
            } else {
                in.skip();
            }
        }
        for (int min = 2; min < BOUNDS; min += 2) {
            if (!(bounds[min] <= bounds[min + 1])) {
                Arrays.fill(bounds, min, min + 2, Double.NaN);
            }
        }
        return Double.isNaN(bounds[0]) || Double.isNaN(bounds[1]) || Double.isNaN(bounds[2])
                ? null
                : new BoundingBox(
                        bounds[0], bounds[1], bounds[2], bounds[3], bounds[4], bounds[5], bounds[6], bounds[7]);
    }

    private static List<Integer> parseTypes(CompactReader in) {
        Set<Integer> types = new TreeSet<>();
        for (int left = in.list(WireType.I32); left > 0; left--) {
            int type = in.i32(-1);
            if (types.size() < MOST_TYPES) {
                types.add(type);
            }
        }
        return types.size() < MOST_TYPES ? List.copyOf(types) : List.of();
    }
}
