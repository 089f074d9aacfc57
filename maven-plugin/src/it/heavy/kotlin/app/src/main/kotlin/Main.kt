@file:JvmName("Main")

package example

fun main() {
    val same = fold(100) { sum, i -> sum + i } == ordinary(100)
    print("$same ${countOf<String>(listOf("a", 1, "b"))} ${later { "text" }.get()}")
}
