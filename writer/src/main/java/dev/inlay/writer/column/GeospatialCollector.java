package dev.inlay.writer.column;

import dev.inlay.metadata.BoundingBox;
import dev.inlay.metadata.GeospatialStatistics;
import dev.inlay.schema.LogicalType;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bounding box and the types of shapes in ISO WKB. After one value that it cannot read it claims nothing,
 * since a reader that knows more dialects would otherwise skip that shape.
 */
final class GeospatialCollector {
    private static final int POINT = 1;
    private static final int LINE_STRING = 2;
    private static final int POLYGON = 3;
    private static final int GEOMETRY_COLLECTION = 7;

    /** A type's code is that of its flat form, plus 1000 with Z and 2000 with M. */
    private static final int DIMENSION_STEP = 1000;

    private final AxisBounds x = new AxisBounds();
    private final AxisBounds y = new AxisBounds();
    private final AxisBounds z = new AxisBounds();
    private final AxisBounds m = new AxisBounds();
    private final BitSet types = new BitSet();

    /** Takes the place of {@link #x} and {@link #y} for GEOGRAPHY. */
    private final @Nullable GlobeBounds globe;

    private boolean unreadable;

    private GeospatialCollector(@Nullable GlobeBounds globe) {
        this.globe = globe;
    }

    /** Null unless the type is geospatial. */
    static @Nullable GeospatialCollector of(LogicalType type) {
        if (type instanceof LogicalType.Geography geography) {
            String edges = geography.algorithm();
            return new GeospatialCollector(new GlobeBounds(edges == null || edges.equals("SPHERICAL")));
        }
        return type instanceof LogicalType.Geometry ? new GeospatialCollector(null) : null;
    }

    void add(byte[] bytes, int start, int length) {
        try {
            unreadable = unreadable || !read(ByteBuffer.wrap(bytes, start, length));
        } catch (BufferUnderflowException cutShort) {
            unreadable = true;
        }
    }

    /** The members of a collection follow its header, so counting those still to come takes the place of recursion. */
    private boolean read(ByteBuffer wkb) {
        boolean outermost = true;
        for (long shapes = 1; shapes > 0; shapes--) {
            byte order = wkb.get();
            int code = wkb.order(order == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                    .getInt();
            int type = code % DIMENSION_STEP;
            int dimensions = code / DIMENSION_STEP;
            if ((order & ~1) != 0 || type < POINT || type > GEOMETRY_COLLECTION || dimensions > 3) {
                return false;
            } else if (outermost) {
                types.set(code);
                outermost = false;
            }
            switch (type) {
                case POINT -> readPath(wkb, 1, dimensions);
                case LINE_STRING -> readPath(wkb, readCount(wkb), dimensions);
                case POLYGON -> readPolygon(wkb, dimensions);
                default -> shapes += readCount(wkb);
            }
        }
        return !wkb.hasRemaining();
    }

    private static long readCount(ByteBuffer wkb) {
        return Integer.toUnsignedLong(wkb.getInt());
    }

    private void readPolygon(ByteBuffer wkb, int dimensions) {
        for (long ring = 0, rings = readCount(wkb); ring < rings; ring++) {
            readPath(wkb, readCount(wkb), dimensions);
            if (globe != null) {
                globe.closeRing(ring == 0);
            }
        }
    }

    private void readPath(ByteBuffer wkb, long points, int dimensions) {
        if (globe != null) {
            globe.beginPath();
        }
        for (long i = 0; i < points; i++) {
            if (globe != null) {
                globe.add(wkb.getDouble(), wkb.getDouble());
            } else {
                x.add(wkb.getDouble());
                y.add(wkb.getDouble());
            }
            if ((dimensions & 1) != 0) {
                z.add(wkb.getDouble());
            }
            if ((dimensions & 2) != 0) {
                m.add(wkb.getDouble());
            }
        }
    }

    /** Adds what was found in other values of the same column. */
    void add(GeospatialCollector other) {
        x.add(other.x);
        y.add(other.y);
        z.add(other.z);
        m.add(other.m);
        types.or(other.types);
        unreadable |= other.unreadable;
        if (globe != null && other.globe != null) {
            globe.add(other.globe);
        }
    }

    GeospatialStatistics toStatistics() {
        if (unreadable) {
            return GeospatialStatistics.NONE;
        }
        BoundingBox box = null;
        if (globe != null) {
            box = globe.toBox(z, m);
        } else if (!x.isEmpty() && !y.isEmpty()) {
            box = new BoundingBox(x.min(), x.max(), y.min(), y.max(), z.min(), z.max(), m.min(), m.max());
        }
        return new GeospatialStatistics(box, types.stream().boxed().toList());
    }
}
