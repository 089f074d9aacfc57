sealed interface Term {
    data class Number(val value: Double) : Term
    data class Name(val text: String) : Term
    data class Binary(val operator: Operator, val left: Term, val right: Term) : Term
}

enum class Operator(val sign: Char, val apply: (Double, Double) -> Double) {
    PLUS('+', Double::plus), MINUS('-', Double::minus), TIMES('*', { a, b -> a * b }),
}

@JvmInline
value class Scope(private val values: Map<String, Double>) {
    operator fun get(name: String) = values[name] ?: error("$name is not defined")
}

fun Term.evaluate(scope: Scope): Double = when (this) {
    is Term.Number -> value
    is Term.Name -> scope[text]
    is Term.Binary -> operator.apply(left.evaluate(scope), right.evaluate(scope))
}

fun Term.walk(): Sequence<Term> = sequence {
    yield(this@walk)
    if (this@walk is Term.Binary) {
        yieldAll(left.walk())
        yieldAll(right.walk())
    }
}

inline fun <reified T : Term> Term.count() = walk().count { it is T }

fun parse(postfix: String): Term = postfix.split(' ').fold(ArrayDeque<Term>()) { stack, word ->
    val operator = Operator.entries.find { it.sign == word.singleOrNull() }
    stack.apply {
        addLast(when {
            operator != null -> removeLast().let { right -> Term.Binary(operator, removeLast(), right) }
            else -> word.toDoubleOrNull()?.let(Term::Number) ?: Term.Name(word)
        })
    }
}.single()

fun main(args: Array<String>) {
    val term by lazy { parse(args.firstOrNull() ?: "1 x + 3 *") }
    for (x in 10 downTo 0 step 5) {
        try {
            println("${term.evaluate(Scope(mapOf("x" to x.toDouble())))} from ${term.count<Term.Name>()} names")
        } catch (e: IllegalStateException) {
            println(e.message)
        } finally {
            System.out.flush()
        }
    }
}
