package dev.inlay.benchmarks.records;

import dev.inlay.benchmarks.tables.Table;
import dev.inlay.record.Decimal;
import dev.inlay.record.RecordMapper;
import dev.inlay.record.RecordType;
import dev.inlay.vector.Batch;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** A flat record: a row of TPC-H lineitem. */
public record Line(
        long lOrderKey,
        long lPartKey,
        long lSuppKey,
        int lLineNumber,
        @Decimal(precision = 15, scale = 2) BigDecimal lQuantity,
        @Decimal(precision = 15, scale = 2) BigDecimal lExtendedPrice,
        @Decimal(precision = 15, scale = 2) BigDecimal lDiscount,
        @Decimal(precision = 15, scale = 2) BigDecimal lTax,
        String lReturnFlag,
        String lLineStatus,
        LocalDate lShipDate,
        LocalDate lCommitDate,
        LocalDate lReceiptDate,
        String lShipInstruct,
        String lShipMode,
        String lComment)
        implements Summed {
    public static final Table TABLE = Table.LINEITEM.withRows(1_000_000);

    public static List<Line> generate() {
        RecordMapper<Line> mapper = RecordType.of(Line.class).mapper(TABLE.schema());
        List<Line> lines = new ArrayList<>();
        for (Batch batch : TABLE) {
            lines.addAll(mapper.map(batch, 0, batch.rowCount(), lines.size()));
        }
        return lines;
    }

    @Override
    public long sum() {
        return lOrderKey
                + lPartKey
                + lSuppKey
                + lLineNumber
                + lQuantity.hashCode()
                + lExtendedPrice.hashCode()
                + lDiscount.hashCode()
                + lTax.hashCode()
                + lReturnFlag.length()
                + lLineStatus.length()
                + lShipDate.hashCode()
                + lCommitDate.hashCode()
                + lReceiptDate.hashCode()
                + lShipInstruct.length()
                + lShipMode.length()
                + lComment.length();
    }
}
