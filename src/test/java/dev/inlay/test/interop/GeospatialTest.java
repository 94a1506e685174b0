package dev.inlay.test.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.metadata.BoundingBox;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.GeospatialStatistics;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Schema;
import dev.inlay.test.Shared;
import dev.inlay.vector.Batch;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.locationtech.jts.io.ByteOrderValues;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBWriter;
import org.locationtech.jts.io.WKTReader;

/** Bounding boxes are written, survive rewrites, and are never narrower than the shapes. */
class GeospatialTest {
    private static final double NAN = Double.NaN;

    @TempDir
    Path folder;

    private static byte[] wkb(String text) throws ParseException {
        int order = text.length() % 2 == 0 ? ByteOrderValues.BIG_ENDIAN : ByteOrderValues.LITTLE_ENDIAN;
        return new WKBWriter(2, order).write(new WKTReader().read(text));
    }

    private Path write(String name, String type, WriteOptions options, byte[]... shapes) throws IOException {
        Path file = folder.resolve(name);
        Files.deleteIfExists(file);
        Schema schema = Schema.parse("message m { optional binary shape (" + type + "); }");
        try (RowWriter out = ParquetWriter.to(file, options).rows(schema)) {
            for (byte[] shape : shapes) {
                out.write(Collections.singletonList(shape));
            }
            out.commit();
        }
        return file;
    }

    private static List<GeospatialStatistics> statistics(Path file) throws IOException {
        try (ParquetReader reader = ParquetReader.open(file)) {
            return reader.metadata().rowGroups().stream()
                    .map(GeospatialTest::ofLastColumn)
                    .toList();
        }
    }

    private static GeospatialStatistics ofLastColumn(RowGroup group) {
        List<ColumnChunk> chunks = group.chunks();
        return chunks.get(chunks.size() - 1).geospatialStatistics();
    }

    private GeospatialStatistics statistics(String type, byte[]... shapes) throws IOException {
        return statistics(write("one", type, WriteOptions.defaults().withPageRows(2), shapes))
                .get(0);
    }

    @Test
    void parquetJavaReadsTheBoxAndTheTypesOfGeometry() throws Exception {
        Path file = write(
                "a",
                "GEOMETRY",
                WriteOptions.defaults().withPageRows(2),
                wkb("POINT (1 2)"),
                null,
                wkb("POINT EMPTY"),
                wkb("GEOMETRYCOLLECTION (MULTIPOINT ((-500 0)), POLYGON ((0 0, 9 0, 9 700, 0 0)), LINESTRING EMPTY)"),
                // POINT ZM (1 2 3 4)
                HexFormat.of()
                        .parseHex("0000000bb9" + "3ff0000000000000400000000000000040080000000000004010000000000000"));
        assertThat(statistics(file))
                .containsExactly(
                        new GeospatialStatistics(new BoundingBox(-500, 9, 0, 700, 3, 3, 4, 4), List.of(1, 7, 3001)));
        try (ParquetFileReader reader = ParquetJava.open(file, FilterCompat.NOOP)) {
            var theirs = reader.getRowGroups().get(0).getColumns().get(0).getGeospatialStatistics();
            var box = theirs.getBoundingBox();
            assertThat(List.of(
                            box.getXMin(), box.getXMax(), box.getYMin(), box.getYMax(), box.getZMax(), box.getMMin()))
                    .containsExactly(-500.0, 9.0, 0.0, 700.0, 3.0, 4.0);
            assertThat(theirs.getGeospatialTypes().getTypes()).containsExactlyInAnyOrder(1, 7, 3001);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "0101000000",
                "0102000000ffffffff",
                "0107000000ffffffff",
                "010800000000000000",
                "010200002000000000",
                "01020000000000000000"
            })
    void oneValueThatIsNotIsoWkbLeavesTheChunkWithoutAClaim(String hex) throws Exception {
        byte[] point = wkb("POINT (1 2)");
        assertThat(statistics("GEOMETRY", point, point, HexFormat.of().parseHex(hex)))
                .isEqualTo(GeospatialStatistics.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MULTIPOINT ((-10 1), (20 2))                        |  -10 |   20 |   1 | 2
            MULTIPOINT ((-170 1), (160 2))                      |  160 | -170 |   1 | 2
            LINESTRING (170 0, -170 0)                          |  170 | -170 |   0 | 0
            LINESTRING (-170 0, -20 0, 20 0, 170 0)             | -170 |  170 |   0 | 0
            LINESTRING (-60 45, 60 45)                          |  -60 |   60 |  45 | 63.434949
            LINESTRING (-60 -45, 60 -45)                        |  -60 |   60 | -63.434949 | -45
            LINESTRING (0 80, 180 80)                           | -180 |  180 | -90 | 90
            POLYGON ((0 0, 10 0, 0 10, 0 0))                    |    0 |   10 |   0 | 10
            POLYGON ((0 0, 0 10, 10 0, 0 0))                    | -180 |  180 | -90 | 90
            POLYGON ((0 80, 120 80, -120 80, 0 80))             | -180 |  180 |  80 | 90
            POLYGON ((0 -80, -120 -80, 120 -80, 0 -80))         | -180 |  180 | -90 | -80
            """)
    void aBoxOnTheGlobeFollowsEdgesAndHoldsPoles(String shape, double west, double east, double south, double north)
            throws Exception {
        BoundingBox box = statistics("GEOGRAPHY", wkb(shape)).box();
        assertThat(new double[] {box.xMin(), box.xMax(), box.yMin(), box.yMax()})
                .containsExactly(new double[] {west, east, south, north}, within(1e-6));
    }

    @Test
    void geographyWithCoordinatesOffTheGlobeHasNoBox() throws Exception {
        assertThat(statistics("GEOGRAPHY", wkb("POINT (1 2)"), wkb("POINT (200 2)")))
                .isEqualTo(new GeospatialStatistics(null, List.of(1)));
    }

    @Test
    void everyPointOfARandomArcLiesInItsBox() throws Exception {
        Random random = new Random(12);
        List<double[]> arcs = new ArrayList<>();
        byte[][] shapes = new byte[500][];
        for (int i = 0; i < shapes.length; i++) {
            double[] arc = {
                random.nextDouble(-180, 180), random.nextDouble(-90, 90),
                random.nextDouble(-180, 180), random.nextDouble(-90, 90)
            };
            arcs.add(arc);
            shapes[i] = wkb("LINESTRING (" + arc[0] + " " + arc[1] + ", " + arc[2] + " " + arc[3] + ")");
        }
        List<GeospatialStatistics> found =
                statistics(write("a", "GEOGRAPHY", WriteOptions.defaults().withRowGroupRows(1), shapes));
        for (int i = 0; i < shapes.length; i++) {
            double[] from = unitVector(arcs.get(i)[0], arcs.get(i)[1]);
            double[] to = unitVector(arcs.get(i)[2], arcs.get(i)[3]);
            for (int step = 1; step < 200; step++) {
                double share = step / 200.0;
                double[] at = new double[3];
                Arrays.setAll(at, axis -> from[axis] * (1 - share) + to[axis] * share);
                double x = Math.toDegrees(Math.atan2(at[1], at[0]));
                double y = Math.toDegrees(Math.atan2(at[2], Math.hypot(at[0], at[1])));
                assertThat(found.get(i).box().contains(x, y))
                        .as("%s %s in %s", x, y, found.get(i))
                        .isTrue();
            }
        }
    }

    private static double[] unitVector(double longitude, double latitude) {
        double x = Math.toRadians(longitude);
        double y = Math.toRadians(latitude);
        return new double[] {Math.cos(x) * Math.cos(y), Math.sin(x) * Math.cos(y), Math.sin(y)};
    }

    @ParameterizedTest
    @ValueSource(strings = {"GEOMETRY", "GEOGRAPHY"})
    void compactionKeepsTheBoxesOfCopiedRowGroupsAndMakesThoseOfTheOthers(String type) throws Exception {
        WriteOptions defaults = WriteOptions.defaults();
        write("a", type, defaults, wkb("POINT (1 2)"), wkb("POINT (3 4)"));
        write("b", type, defaults, wkb("POINT (5 6)"));
        write("c", type, defaults, wkb("POINT (7 8)"));
        Compaction.of(folder, defaults.withRowGroupRows(20)).run();
        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(dataset.files().get(0).metadata().rowGroups())
                    .extracting(group -> ofLastColumn(group).box())
                    .containsExactly(
                            new BoundingBox(1, 3, 2, 4, NAN, NAN, NAN, NAN),
                            new BoundingBox(5, 7, 6, 8, NAN, NAN, NAN, NAN));
        }
    }

    /** Rewrites each row group into one of its own. */
    private List<GeospatialStatistics> afterRewrite(Path original) throws IOException {
        List<GeospatialStatistics> found = new ArrayList<>();
        try (ParquetReader reader = ParquetReader.open(original)) {
            long first = 0;
            for (RowGroup group : reader.metadata().rowGroups()) {
                Path copy = folder.resolve("from" + first);
                try (BatchWriter out = ParquetWriter.to(copy).batches(reader.schema());
                        BatchReader batches = reader.scan()
                                .offset(first)
                                .limit(group.rowCount())
                                .batches()) {
                    for (Batch batch : batches) {
                        out.write(batch);
                    }
                    out.commit();
                }
                found.addAll(statistics(copy));
                first += group.rowCount();
            }
        }
        return found;
    }

    private static Path reference(String name) {
        return Shared.path("conformance/files/parquet-testing/data/geospatial/" + name + ".parquet");
    }

    @ParameterizedTest
    @ValueSource(strings = {"geospatial", "geospatial-with-nan", "crs-default"})
    void aRewriteOfGeometryHasTheStatisticsOfTheReferenceFiles(String name) throws IOException {
        assertThat(afterRewrite(reference(name))).isEqualTo(statistics(reference(name)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"geography-points", "geography-lines", "geography-polygons"})
    void aRewriteOfGeographyReachesAsFarNorthAndSouthAsTheReferenceFiles(String name) throws IOException {
        List<GeospatialStatistics> theirs = statistics(reference(name));
        List<GeospatialStatistics> ours = afterRewrite(reference(name));
        for (int i = 0; i < theirs.size(); i++) {
            assertThat(ours.get(i).box().yMin()).isCloseTo(theirs.get(i).box().yMin(), within(1e-6));
            // One reference box reaches the North Pole for small polygons around Fiji and New Zealand.
            double north = name.endsWith("polygons") && i == 28
                    ? -7.1811075
                    : theirs.get(i).box().yMax();
            assertThat(ours.get(i).box().yMax()).isCloseTo(north, within(1e-6));
        }
    }
}
