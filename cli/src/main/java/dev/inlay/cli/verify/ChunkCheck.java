package dev.inlay.cli.verify;

import dev.inlay.CorruptFileException;
import dev.inlay.cli.shell.Text;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.BloomFilter;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.ColumnIndex;
import dev.inlay.metadata.EncodingStat;
import dev.inlay.metadata.OffsetIndex;
import dev.inlay.schema.Kind;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.Values;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Holds a chunk's statistics, column index and bloom filter against its values, as they come in order. The scan finds
 * pages through the offset index, and fails where that does not agree with them.
 */
final class ChunkCheck {
    private final ColumnChunk chunk;
    private final Findings findings;
    private final PlainValues plain;
    private final Observation whole;
    private @Nullable OffsetIndex pages;
    private @Nullable ColumnIndex pageStatistics;
    private @Nullable BloomFilter bloomFilter;
    private Observation current;
    private int page;
    private long row;

    ChunkCheck(ColumnChunk chunk, InputFile file, Findings findings) throws IOException {
        this.chunk = chunk;
        this.findings = findings;
        this.plain = new PlainValues(chunk.column().type());
        this.whole = new Observation(chunk.column());
        this.current = new Observation(chunk.column());
        try {
            pages = chunk.readOffsetIndex(file);
            pageStatistics = pages == null ? null : chunk.readColumnIndex(file, pages);
            bloomFilter = plain.canHash() ? chunk.readBloomFilter(file) : null;
        } catch (CorruptFileException e) {
            findings.problem(e);
        }
        findings.countIndex(chunk.offsetIndexRange() != null, pages != null);
        findings.countIndex(chunk.columnIndexRange() != null, pageStatistics != null);
        findings.countIndex(chunk.bloomFilterRange() != null, bloomFilter != null);
        if (pages != null) {
            checkPageCount(pages.pageCount());
        }
    }

    int columnIndex() {
        return chunk.column().index();
    }

    private void checkPageCount(int indexed) {
        long stated = chunk.encodingStats().stream()
                .filter(stat -> stat.pageType().isData())
                .mapToLong(EncodingStat::pageCount)
                .sum();
        if (stated > 0 && stated != indexed) {
            findings.problem(chunk + ": the offset index has " + indexed + " pages, but the footer says " + stated);
        }
    }

    /** Takes the chunk's next rows, which are those from {@code from} up to {@code to} of a batch. */
    void add(Leaf leaf, int from, int to) {
        for (int start = from, end; start < to; start = end) {
            long pageEnd = pages == null ? chunk.rowGroup().rowCount() : pages.firstRow(page + 1);
            end = start + (int) Math.min(to - start, pageEnd - row);
            current.add(plain, leaf.values(), leaf.slot(start), leaf.slot(end));
            probe(leaf.values(), leaf.slot(start), leaf.slot(end));
            row += end - start;
            if (row == pageEnd) {
                endPage();
            }
        }
        if (row == chunk.rowGroup().rowCount()) {
            report("", whole.contradiction(chunk.statistics()));
        }
    }

    private void endPage() {
        if (pageStatistics != null
                && report(
                        ", page " + page + " in the column index", current.contradiction(pageStatistics.page(page)))) {
            pageStatistics = null;
        }
        whole.add(current);
        current = new Observation(chunk.column());
        page++;
    }

    private void probe(ColumnVector values, int from, int to) {
        for (int slot = from; slot < to && bloomFilter != null; slot++) {
            if (!values.isNull(slot)
                    && !PlainValues.isNaN(values, slot)
                    && !bloomFilter.mightContain(plain.hash(values, slot))) {
                Object value = chunk.column().type().kind() == Kind.STRING
                        ? ((BinaryVector) values).string(slot)
                        : Values.get(chunk.column().type(), values, slot);
                report("", "the bloom filter rules out " + Text.shorten(Text.value(value), 40) + ", which is there");
                bloomFilter = null;
            }
        }
    }

    private boolean report(String place, @Nullable String contradiction) {
        if (contradiction != null) {
            findings.problem(chunk + place + ": " + contradiction);
        }
        return contradiction != null;
    }
}
