package dev.inlay.cli.convert;

import dev.inlay.cli.shell.ColumnLists;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.CompressionConverter;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.SizeConverter;
import dev.inlay.cli.shell.Text;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.cli.source.S3Options;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.io.FilePermissions;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin for how the rows are written: to one file, or to a dataset. */
final class Destination {
    /** Also {@code x.parquet.gzip}, as pandas users name the codec, and {@code x.parquet.tmp}. */
    private static final Pattern PARQUET_NAME = Pattern.compile(
            "(?is).*\\.(parquet|parq|pq|pqt|geoparquet)(\\.(gz|gzip|snappy|zstd|lz4|tmp|new|part|bak|[0-9]+))?");

    /** Names that promise another format, even for a folder. */
    private static final Pattern OTHER_FORMAT =
            Pattern.compile("(?is).*\\.(csv|tsv|tab|txt|json|jsonl|ndjson|avro|orc|arrow|feather|xlsx?)(\\.gz)?");

    @Option(
            names = "--partition-by",
            paramLabel = "COLUMNS",
            description = "Make column=value folders. Also year(c), month(c) and day(c). Default: none, but a dataset"
                    + " that is converted onto itself keeps its own.")
    List<String> partitionBy = new ArrayList<>();

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            converter = ModeConverter.class,
            description = "If OUT exists: error (the default), append, overwrite, overwrite-partitions or ignore.")
    SaveMode mode = SaveMode.ERROR_IF_EXISTS;

    @Option(
            names = "--widen",
            description = "If a value does not fit the type of the dataset that it is added to, widen the column and"
                    + " rewrite the old files.")
    boolean widen;

    @Option(names = "--sort-by", paramLabel = "COLUMNS", description = "Sort the rows, as in 'day desc, id'.")
    List<String> sortBy = new ArrayList<>();

    @Option(
            names = "--z-order-by",
            paramLabel = "COLUMNS",
            description = "Cluster the rows by several columns at once.")
    List<String> zOrderBy = new ArrayList<>();

    @Option(
            names = "--compression",
            paramLabel = "CODEC",
            converter = CompressionConverter.class,
            description = "zstd (the default), zstd:LEVEL, snappy, gzip, lz4_raw or none.")
    Compression compression = Compression.ZSTD;

    @Option(
            names = "--encodings",
            paramLabel = "POLICY",
            description = "compatible (the default) or modern, which is smaller but not read by every engine.")
    EncodingPolicy encodings = WriteOptions.defaults().encodingPolicy();

    @Option(names = "--bloom", paramLabel = "COLUMNS", description = "Write bloom filters.")
    List<String> bloom = new ArrayList<>();

    @Option(names = "--row-group-rows", paramLabel = "ROWS", description = "The most rows in a row group.")
    long rowGroupRows = WriteOptions.defaults().rowGroupRows();

    @Option(
            names = "--target-file-size",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The size of a dataset's files. Default: 256MiB.")
    @Nullable
    Long targetFileSize;

    @Option(
            names = "--max-partitions",
            paramLabel = "COUNT",
            description = "How many partitions the rows may fill. Default: 10000.")
    @Nullable
    Integer maxPartitions;

    private String path = "";
    private boolean isDataset;
    private FilePermissions permissions = FilePermissions.DEFAULT;
    private List<String> keptPartitions = List.of();

    static final class ModeConverter implements ITypeConverter<SaveMode> {
        @Override
        public SaveMode convert(String name) {
            return switch (name.toLowerCase(Locale.ROOT)) {
                case "error" -> SaveMode.ERROR_IF_EXISTS;
                case "append" -> SaveMode.APPEND;
                case "overwrite" -> SaveMode.OVERWRITE;
                case "overwrite-partitions" -> SaveMode.OVERWRITE_PARTITIONS;
                case "ignore" -> SaveMode.IGNORE;
                default ->
                    throw new TypeConversionException("give error, append, overwrite, overwrite-partitions or ignore");
            };
        }
    }

    /** Decides what the path is, and refuses options that contradict it. */
    void aimAt(String out) {
        path = out;
        boolean local = !S3Options.isS3(out);
        String name = out.substring(out.lastIndexOf('/') + 1);
        boolean isFile = local && Files.isRegularFile(Path.of(out));
        boolean isFolder = local && Files.isDirectory(Path.of(out));
        boolean needsFolder = adds() || !partitionBy.isEmpty() || targetFileSize != null;
        if (out.isEmpty()
                || out.equals("-")
                || (!isFolder && OTHER_FORMAT.matcher(name).matches())) {
            throw new UsageException(
                    "OUT must be a Parquet file or a folder, not '" + out + "'; 'inlay cat' writes text");
        } else if (isFile && needsFolder) {
            throw new UsageException(out + " is one file, but appending, partitions and file sizes need a folder");
        } else if (!sortBy.isEmpty() && !zOrderBy.isEmpty()) {
            throw new UsageException("--sort-by and --z-order-by exclude each other");
        } else if (mode == SaveMode.OVERWRITE_PARTITIONS && partitionBy.isEmpty()) {
            throw new UsageException("--mode overwrite-partitions needs --partition-by");
        } else if (widen && !adds()) {
            throw new UsageException("--widen needs --mode append or --mode overwrite-partitions");
        } else if (rowGroupRows < 1 || (maxPartitions != null && maxPartitions < 1)) {
            throw new UsageException("--row-group-rows and --max-partitions must be at least 1");
        }
        isDataset = !isFile && (isFolder || needsFolder || !name.contains("."));
        if (!isDataset && name.contains(".") && !PARQUET_NAME.matcher(name).matches()) {
            throw new UsageException("OUT must be a Parquet file or a folder, and '" + out
                    + "' is named like neither; end it in .parquet, or in / for a folder");
        }
    }

    /**
     * Allows OUT to be all of the input or none of it. Were it a part, each run would read the last one's rows again.
     * A dataset that is converted onto itself keeps its partitions, unless others are chosen.
     */
    void checkAgainst(List<Input> inputs, S3Options s3, Shell shell) throws IOException {
        OldOutput old = new OldOutput(path, isDataset, s3, shell);
        long own = old.countAmong(inputs);
        if (own > 0 && (own < inputs.size() || mode == SaveMode.APPEND)) {
            throw new CommandException(path + " is both the output and a part of the input, so each run would add its"
                    + " rows again; write to a path that IN does not include, or leave OUT out of IN");
        } else if (own > 0 && isDataset && partitionBy.isEmpty()) {
            keptPartitions = old.partitionColumns();
            // The partitions that are there already need no guard against a key with too many values.
            maxPartitions = maxPartitions == null ? Integer.valueOf(Integer.MAX_VALUE) : maxPartitions;
        }
    }

    /** A rewrite of Parquet files is no more open than any of them. */
    void keepPermissionsOf(List<Input> inputs) throws IOException {
        for (Input input : inputs.get(0).format() == InputFormat.PARQUET ? inputs : List.<Input>of()) {
            if (!S3Options.isS3(input.name())) {
                permissions = permissions.and(FilePermissions.of(Path.of(input.name())));
            }
        }
    }

    /** The keys to partition by. An empty {@code --partition-by} chooses none. */
    private List<String> partitionKeys(Schema schema) {
        if (!partitionBy.isEmpty()) {
            return ColumnLists.names(partitionBy).stream()
                    .filter(key -> !key.isEmpty())
                    .toList();
        }
        for (String column : keptPartitions) {
            if (schema.fields().stream().noneMatch(field -> field.name().equals(column))) {
                throw new CommandException(path + " is partitioned by '" + column + "', which the input does not"
                        + " include; name the whole folder as IN, or pass --partition-by '' to drop the partitions");
            }
        }
        return keptPartitions.stream()
                .map(column -> new ColumnPath.Part(column, true).toString())
                .toList();
    }

    private boolean adds() {
        return mode == SaveMode.APPEND || mode == SaveMode.OVERWRITE_PARTITIONS;
    }

    /** The dataset that the rows will join, if any. */
    @Nullable
    JoinedDataset joined(S3Options s3, Shell shell) throws IOException {
        return adds() ? JoinedDataset.at(s3.folder(path, shell)) : null;
    }

    /** Whether the mode says to leave what is there. */
    boolean isIgnored(S3Options s3, Shell shell) throws IOException {
        if (mode != SaveMode.IGNORE) {
            return false;
        }
        Schema any = Schema.of(Field.optional("any", Type.int32()));
        try (BatchWriter probe = isDataset
                ? DatasetWriter.to(s3.folder(path, shell)).batches(any)
                : ParquetWriter.to(s3.outputFile(path, false, FilePermissions.DEFAULT, shell))
                        .batches(any)) {
            probe.abort();
            return false;
        } catch (FileAlreadyExistsException e) {
            return true;
        }
    }

    /** Writes and publishes all rows or none, and returns the lines that say what was removed and written. */
    List<String> write(Source source, Latecomers latecomers, S3Options s3, Shell shell) throws IOException {
        OldOutput old = new OldOutput(path, isDataset, s3, shell);
        long rows = writeRows(source, latecomers, old, s3, shell);
        String wrote = "Wrote " + Text.count(rows, "row") + " to " + path;
        return overwrites() ? List.of(old.describeRemoved(rows, adds()), wrote) : List.of(wrote);
    }

    private boolean overwrites() {
        return mode == SaveMode.OVERWRITE || mode == SaveMode.OVERWRITE_PARTITIONS;
    }

    private long writeRows(Source source, Latecomers latecomers, OldOutput old, S3Options s3, Shell shell)
            throws IOException {
        WriteOptions options = source.inheritance()
                .options()
                .withCompression(compression)
                .withEncodingPolicy(encodings)
                .withRowGroupRows(rowGroupRows);
        for (ColumnPath column : ColumnLists.paths(bloom)) {
            options = options.withBloomFilter(column);
        }
        try {
            if (isDataset) {
                DatasetWriter dataset = ordered(DatasetWriter.to(s3.folder(path, permissions, shell), options))
                        .partitionBy(partitionKeys(source.schema()))
                        .mode(mode);
                dataset = widen ? dataset.widen() : dataset;
                dataset = maxPartitions == null ? dataset : dataset.maxPartitions(maxPartitions);
                dataset = targetFileSize == null ? dataset : dataset.targetFileSize(targetFileSize);
                try (BatchWriter out = dataset.batches(source.schema(), keyValues(source))) {
                    if (overwrites()) {
                        latecomers.refuseIn(s3.folder(path, shell), shell);
                        old.countRows();
                    }
                    return copy(source, out, shell);
                }
            }
            try (OutputFile file = s3.outputFile(path, mode == SaveMode.OVERWRITE, permissions, shell)) {
                if (overwrites()) {
                    old.countRows();
                }
                return sortBy.isEmpty() && zOrderBy.isEmpty()
                        ? write(source, ParquetWriter.to(file, options), shell)
                        : writeSorted(source, file, options, shell);
            }
        } catch (FileAlreadyExistsException e) {
            String modes = isDataset ? "append, overwrite, overwrite-partitions or ignore" : "overwrite or ignore";
            throw new CommandException(path + " exists already; pass --mode " + modes, e);
        }
    }

    /** The input's metadata, for the columns that do not leave for folders. */
    private Map<String, @Nullable String> keyValues(Source source) {
        List<String> keys = isDataset ? partitionKeys(source.schema()) : List.of();
        return source.inheritance()
                .keyValues(Schema.of(source.schema().fields().stream()
                        .filter(field -> keys.stream()
                                .noneMatch(key -> key.replace("\"", "").equalsIgnoreCase(field.name())))
                        .toList()));
    }

    /** Whether the rows go into one file in the order in which they come. */
    boolean keepsPositions() {
        return !isDataset && sortBy.isEmpty() && zOrderBy.isEmpty();
    }

    private DatasetWriter ordered(DatasetWriter writer) {
        if (!zOrderBy.isEmpty()) {
            return writer.zOrderBy(ColumnLists.names(zOrderBy).toArray(String[]::new));
        }
        return sortBy.isEmpty() ? writer : writer.sortBy(ColumnLists.sortKeys(sortBy));
    }

    private long write(Source source, WriteTarget target, Shell shell) throws IOException {
        try (BatchWriter out = target.batches(source.schema(), keyValues(source))) {
            return copy(source, out, shell);
        }
    }

    private static long copy(Source source, BatchWriter out, Shell shell) throws IOException {
        long[] rows = {0};
        source.writeTo(batch -> {
            shell.cancellation().check();
            out.write(batch);
            rows[0] += batch.rowCount();
        });
        shell.cancellation().publish(out::commit);
        return rows[0];
    }

    /** Sorting is the dataset writer's skill, so the file is first made as a dataset of one. */
    private long writeSorted(Source source, OutputFile file, WriteOptions options, Shell shell) throws IOException {
        Path folder = Files.createTempDirectory("inlay-convert");
        shell.cancellation().atEnd(() -> {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path each : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(each);
                }
            }
        });
        long rows = write(
                source,
                ordered(DatasetWriter.to(Storage.of(folder, permissions), options))
                        .targetFileSize(Long.MAX_VALUE),
                shell);
        try (Dataset sorted = Dataset.open(folder)) {
            if (sorted.files().size() != 1) {
                throw new CommandException("The sorted rows take more memory than one file allows; write to a folder");
            }
            try (InputStream in =
                    Files.newInputStream(folder.resolve(sorted.files().get(0).key()))) {
                byte[] buffer = new byte[1 << 20];
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    shell.cancellation().check();
                    file.write(buffer, 0, count);
                }
            }
        }
        shell.cancellation().publish(file::commit);
        return rows;
    }
}
