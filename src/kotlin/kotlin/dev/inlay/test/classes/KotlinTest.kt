package dev.inlay.test.classes

import dev.inlay.InvalidValueException
import dev.inlay.SchemaException
import dev.inlay.reader.ParquetReader
import dev.inlay.record.Decimal
import dev.inlay.record.Fallback
import dev.inlay.record.FieldId
import dev.inlay.record.MayBeMissing
import dev.inlay.record.Name
import dev.inlay.record.RecordType
import dev.inlay.record.Unit
import dev.inlay.schema.Field.optional
import dev.inlay.schema.Field.required
import dev.inlay.schema.Schema
import dev.inlay.schema.TimeUnit
import dev.inlay.schema.Type
import dev.inlay.writer.ParquetWriter
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertThrows
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.io.TempDir
import java.math.BigDecimal
import java.nio.file.Path
import java.time.Instant
import java.util.Random

class KotlinTest {
    data class Item(val sku: String, val note: String? = null, val count: Int?)

    data class Box<T>(val value: T, val other: T?)

    data class Order(
        @FieldId(1) val id: Long,
        @get:Name("who") val customer: String,
        @field:Decimal(precision = 9, scale = 2) val total: BigDecimal?,
        val items: List<Item>,
        val notes: MutableMap<String, String?>?,
        val times: List<@Unit(TimeUnit.MILLIS) Instant?>,
        val rates: Set<@Decimal(precision = 3) BigDecimal>,
        private val box: Box<String>,
        val isPaid: Boolean,
    ) {
        constructor(id: Long) : this(id, "", null, listOf(), null, listOf(), setOf(), Box("", null), false)

        val itemCount = items.size
        val summary by lazy { "$id" }
        var remark: String = ""
    }

    @JvmInline
    value class UserId(val number: Long)

    @JvmInline
    value class Email(val text: String)

    data class User(@param:Name("key") val id: UserId, val boss: UserId?, val mail: Email?, val all: List<Email>)

    sealed class Event(val kind: String) {
        data class Click(val x: Int, val y: Int) : Event("click")

        data object Close : Event("close")
    }

    @JvmRecord
    data class Point(val label: String, val tags: List<String?>)

    open class Base(val id: String)

    class Plain(name: String, val sizes: IntArray, vararg val words: String) : Base(name) {
        lateinit var late: String
    }

    enum class Level { LOW, @Fallback OTHER }

    @TempDir
    lateinit var folder: Path

    private inline fun <reified W : Any, reified R : Any> writeAndRead(objects: List<W>): List<R> {
        val path = folder.resolve("${R::class.java.simpleName}.parquet")
        ParquetWriter.to(path).writeAll(W::class.java, objects)
        return ParquetReader.readAll(path, R::class.java)
    }

    private inline fun <reified T : Any> roundTrip(objects: List<T>): List<T> = writeAndRead<T, T>(objects)

    @Test
    fun nullabilityAndAnnotationsShapeTheSchema() {
        val item = Type.struct(required("sku", Type.string()), optional("note", Type.string()), optional("count", Type.int32()))
        val expected = Schema.of(
            required("id", Type.int64()).withId(1),
            required("who", Type.string()),
            optional("total", Type.decimal(9, 2)),
            required("items", Type.listOfRequired(item)),
            optional("notes", Type.map(Type.string(), Type.string())),
            required("times", Type.list(Type.timestamp(TimeUnit.MILLIS))),
            required("rates", Type.listOfRequired(Type.decimal(3, 0))),
            required("box", Type.struct(required("value", Type.string()), optional("other", Type.string()))),
            required("isPaid", Type.bool()),
            required("remark", Type.string()),
        )
        assertEquals(expected, RecordType.of(Order::class.java).schema())
    }

    @Test
    fun dataClassesSurvive() {
        val random = Random(15)
        fun <T> maybe(value: T): T? = if (random.nextBoolean()) value else null
        val orders = List(200) { id ->
            Order(
                random.nextLong(),
                "customer $id",
                maybe(BigDecimal.valueOf(random.nextLong(100_000), 2)),
                List(random.nextInt(3)) { Item("sku $it", maybe("note"), maybe(it)) },
                maybe(mutableMapOf("a" to maybe("b"))),
                listOf(maybe(Instant.ofEpochMilli(random.nextInt().toLong()))),
                setOf(BigDecimal(id)),
                Box("value", maybe("other")),
                random.nextBoolean(),
            ).apply { remark = "remark $id" }
        }

        val read = roundTrip(orders)

        assertEquals(orders, read)
        assertEquals(orders.map { it.remark to it.itemCount }, read.map { it.remark to it.itemCount })
        read.firstNotNullOf { it.notes }["added"] = "to a MutableMap"
    }

    @Test
    fun aNullForATypeWithoutAQuestionMarkNamesTheRowAndTheColumn() {
        data class Loose(val tags: List<String?>)
        data class Strict(val tags: List<String>)

        val error = assertThrows(InvalidValueException::class.java) {
            writeAndRead<Loose, Strict>(listOf(Loose(listOf("a")), Loose(listOf(null))))
        }
        assertTrue(error.message!!.startsWith("Row 1, column 'tags'"), error.message)
    }

    @Test
    fun aNewerClassReadsAnOlderFile() {
        data class Old(val level: String)
        data class New(val level: Level, @MayBeMissing val note: String?)

        assertEquals(listOf(New(Level.OTHER, null)), writeAndRead<Old, New>(listOf(Old("HIGH"))))
    }

    @Test
    fun valueClassesAreStoredAsTheirContent() {
        val users = listOf(User(UserId(1), UserId(2), Email("a"), listOf(Email("b"))), User(UserId(3), null, null, listOf()))
        val expected = Schema.of(
            required("key", Type.int64()),
            optional("boss", Type.int64()),
            optional("mail", Type.string()),
            required("all", Type.listOfRequired(Type.string())),
        )

        assertEquals(expected, RecordType.of(User::class.java).schema())
        assertEquals(users, roundTrip(users))
    }

    @Test
    fun theBitsOfKotlinsOwnValueClassesAreNotTakenForNumbers() {
        data class Unsigned(val count: UInt)
        data class Timed(val took: kotlin.time.Duration)

        for (type in listOf(Unsigned::class.java, Timed::class.java)) {
            val error = assertThrows(SchemaException::class.java) { RecordType.of(type).schema() }
            assertTrue(error.message!!.contains("Kotlin"), error.message)
        }
    }

    @Test
    fun sealedClassesObjectsAndRecordsSurvive() {
        val events = listOf(Event.Click(1, 2), Event.Close)
        val points = listOf(Point("p", listOf(null, "t")))

        assertEquals(events, roundTrip<Event>(events))
        assertEquals(points, roundTrip(points))
        assertEquals(required("label", Type.string()), RecordType.of(Point::class.java).schema().field(0))
    }

    @Test
    fun anOrdinaryClassKeepsInheritedAndLateProperties() {
        val read = roundTrip(listOf(Plain("id", intArrayOf(1), "a", "b").apply { late = "late" })).single()

        assertEquals("id [1] [a, b] late", "${read.id} ${read.sizes.toList()} ${read.words.toList()} ${read.late}")
    }
}
