package example

inline fun fold(count: Int, start: Long = 1, step: (Long, Int) -> Long): Long {
    var sum = start
    for (i in 0 until count) {
        try {
            sum = step(sum, i) * 31 + (sum ushr 3)
        } finally {
            sum %= 1_000_003
        }
    }
    return sum
}

inline fun <reified T> countOf(items: List<Any>): Int = items.count { it is T }

inline fun later(crossinline text: () -> String) = object : java.util.function.Supplier<String> {
    override fun get() = if (text().length > 2) text().uppercase() + "!" else text().lowercase() + "!"
}

fun ordinary(count: Int): Long = fold(count) { sum, i -> sum + i }
