package dev.inlay.metadata;

/**
 * The least and the greatest coordinate on each axis. The bounds of Z and of M are NaN where they are not known. A box
 * whose {@code xMin} is greater than its {@code xMax} wraps around the antimeridian.
 */
public record BoundingBox(
        double xMin, double xMax, double yMin, double yMax, double zMin, double zMax, double mMin, double mMax) {
    /** Whether the point lies in the box or on its border. */
    public boolean contains(double x, double y) {
        return (xMin <= xMax ? x >= xMin && x <= xMax : x >= xMin || x <= xMax) && y >= yMin && y <= yMax;
    }
}
