package dev.inlay.benchmarks.records;

import dev.inlay.record.Decimal;
import java.math.BigDecimal;
import java.time.LocalDate;

/** A {@link Line} as a JavaBean. */
@SuppressWarnings("NullAway.Init") // The setters fill it.
public non-sealed class LineBean implements Summed {
    private long lOrderKey;
    private long lPartKey;
    private long lSuppKey;
    private int lLineNumber;

    @Decimal(precision = 15, scale = 2)
    private BigDecimal lQuantity;

    @Decimal(precision = 15, scale = 2)
    private BigDecimal lExtendedPrice;

    @Decimal(precision = 15, scale = 2)
    private BigDecimal lDiscount;

    @Decimal(precision = 15, scale = 2)
    private BigDecimal lTax;

    private String lReturnFlag;
    private String lLineStatus;
    private LocalDate lShipDate;
    private LocalDate lCommitDate;
    private LocalDate lReceiptDate;
    private String lShipInstruct;
    private String lShipMode;
    private String lComment;

    public static LineBean of(Line line) {
        LineBean bean = new LineBean();
        bean.lOrderKey = line.lOrderKey();
        bean.lPartKey = line.lPartKey();
        bean.lSuppKey = line.lSuppKey();
        bean.lLineNumber = line.lLineNumber();
        bean.lQuantity = line.lQuantity();
        bean.lExtendedPrice = line.lExtendedPrice();
        bean.lDiscount = line.lDiscount();
        bean.lTax = line.lTax();
        bean.lReturnFlag = line.lReturnFlag();
        bean.lLineStatus = line.lLineStatus();
        bean.lShipDate = line.lShipDate();
        bean.lCommitDate = line.lCommitDate();
        bean.lReceiptDate = line.lReceiptDate();
        bean.lShipInstruct = line.lShipInstruct();
        bean.lShipMode = line.lShipMode();
        bean.lComment = line.lComment();
        return bean;
    }

    public long getLOrderKey() {
        return lOrderKey;
    }

    public void setLOrderKey(long lOrderKey) {
        this.lOrderKey = lOrderKey;
    }

    public long getLPartKey() {
        return lPartKey;
    }

    public void setLPartKey(long lPartKey) {
        this.lPartKey = lPartKey;
    }

    public long getLSuppKey() {
        return lSuppKey;
    }

    public void setLSuppKey(long lSuppKey) {
        this.lSuppKey = lSuppKey;
    }

    public int getLLineNumber() {
        return lLineNumber;
    }

    public void setLLineNumber(int lLineNumber) {
        this.lLineNumber = lLineNumber;
    }

    public BigDecimal getLQuantity() {
        return lQuantity;
    }

    public void setLQuantity(BigDecimal lQuantity) {
        this.lQuantity = lQuantity;
    }

    public BigDecimal getLExtendedPrice() {
        return lExtendedPrice;
    }

    public void setLExtendedPrice(BigDecimal lExtendedPrice) {
        this.lExtendedPrice = lExtendedPrice;
    }

    public BigDecimal getLDiscount() {
        return lDiscount;
    }

    public void setLDiscount(BigDecimal lDiscount) {
        this.lDiscount = lDiscount;
    }

    public BigDecimal getLTax() {
        return lTax;
    }

    public void setLTax(BigDecimal lTax) {
        this.lTax = lTax;
    }

    public String getLReturnFlag() {
        return lReturnFlag;
    }

    public void setLReturnFlag(String lReturnFlag) {
        this.lReturnFlag = lReturnFlag;
    }

    public String getLLineStatus() {
        return lLineStatus;
    }

    public void setLLineStatus(String lLineStatus) {
        this.lLineStatus = lLineStatus;
    }

    public LocalDate getLShipDate() {
        return lShipDate;
    }

    public void setLShipDate(LocalDate lShipDate) {
        this.lShipDate = lShipDate;
    }

    public LocalDate getLCommitDate() {
        return lCommitDate;
    }

    public void setLCommitDate(LocalDate lCommitDate) {
        this.lCommitDate = lCommitDate;
    }

    public LocalDate getLReceiptDate() {
        return lReceiptDate;
    }

    public void setLReceiptDate(LocalDate lReceiptDate) {
        this.lReceiptDate = lReceiptDate;
    }

    public String getLShipInstruct() {
        return lShipInstruct;
    }

    public void setLShipInstruct(String lShipInstruct) {
        this.lShipInstruct = lShipInstruct;
    }

    public String getLShipMode() {
        return lShipMode;
    }

    public void setLShipMode(String lShipMode) {
        this.lShipMode = lShipMode;
    }

    public String getLComment() {
        return lComment;
    }

    public void setLComment(String lComment) {
        this.lComment = lComment;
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
