package dev.phin.analysis;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.text.IrParser;
import dev.phin.ir.text.Names;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IrVerifierTest {
    private final Names names = new Names();

    /** Each body follows the entry's label, with {@code ~} between its lines. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x = add n, 1                                                    | does not end in
            return n ~ b1: ~ return n                                       | block b1: the block is unreachable
            goto b0(n, s)                                                   | leads to the entry
            goto b1 ~ b1(x: int): ~ return x                                | has 0 arguments for 1 parameters
            goto b1(s) ~ b1(x: int): ~ return x                             | passes java/lang/String for parameter 1
            x = add x, 1 ~ return x                                         | operand 1 is not defined on every path
            if eq n, 0 then b1 else b2 ~ b1: ~ x = neg n ~ goto b2 ~ b2: ~ return x | in: return x
            x = add n, 1L ~ return x                                        | operand 2 must be int, but is long
            x = add n ~ return x                                            | it needs 2 operands, but has 1
            x: long = add n, n ~ return n                                   | its result must be int
            x = shl 1.0f, n ~ return n                                      | operand 1 must be int
            x: int = convert n ~ return x                                   | another numeric type
            return                                                          | it needs 1 operands
            if lt s, null then b1 else b1 ~ b1: ~ return n                  | only be tested with eq and ne
            a = new_array [I n, n ~ return n                                | one for each dimension
            invoke_special A.<init>()V s ~ return n                         | does not take this payload
            init A.<init>()V s ~ return n                                   | must be an uninitialized object
            u = new A ~ invoke_static A.f(LA;)V u ~ return n                | but is uninitialized A
            u = new A ~ goto b1(u) ~ b1(a: A): ~ return n                   | passes uninitialized A
            u = new A ~ goto b1(u) ~ b1(a: uninitialized A): ~ return n     | cannot be uninitialized A
            e = caught ~ return n                                           | first instruction of a landing block
            goto b1 ~ b1: ~ e = caught ~ return n                           | enters a landing block
            throw null ~ catch any b1 ~ b1: ~ return n                      | needs a block that starts with caught
            neg n ~ goto b1 ~ catch any h ~ b1: ~ return n ~ h: ~ caught ~ return n | what can throw
            x = div 1, n ~ goto b1 ~ catch any h ~ b1: ~ return x ~ h: ~ caught ~ return x | when its instruction has thrown
            x = div 1, n ~ goto b1 ~ catch any h(x) ~ b1: ~ return x ~ h(y: int): ~ caught ~ return y | when its instruction has thrown
            x = div 1, n ~ goto b1 ~ catch any h ~ b1: ~ return x ~ h: ~ caught ~ goto b1 | when its instruction has thrown
            goto b1 ~ b1: ~ x = div 1, n ~ goto b1 ~ catch any h ~ h: ~ caught ~ return x | when its instruction has thrown
            """)
    void namesTheBrokenRule(String body, String message) {
        assertRejected(parse(body), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x = div 1, n ~ goto b1(x) ~ catch any h ~ b1(y: int): ~ return y ~ h: ~ caught ~ goto b1(0)
            x = div 1, n ~ goto b1 ~ catch any h ~ b1: ~ if eq x, 0 then b1 else b2 ~ b2: ~ return x ~ h: ~ caught ~ return n
            u = new A ~ if eq u, null then b1 else b1 ~ b1: ~ init A.<init>()V u ~ return n
            """)
    void acceptsWhatIsOddButValid(String body) {
        assertThatCode(() -> IrVerifier.verify(parse(body))).doesNotThrowAnyException();
    }

    @Test
    void findsAUseOfARemovedInstruction() {
        Function function = parse("x = neg n ~ return x");
        function.entry().first().remove();

        assertRejected(
                function,
                "Test.f(ILjava/lang/String;)I, block b0: operand 1 was removed, or is not in the function, in: return x");
    }

    @Test
    void findsAnInstructionThatWasDetachedAndForgotten() {
        Function function = parse("x = neg n ~ return n");
        function.entry().first().detach();

        assertRejected(function, "parameter 1 is still used by something outside the function");
    }

    @Test
    void findsAnEdgeToARemovedBlock() {
        Function function = parse("goto b1 ~ b1: ~ return n");
        function.removeBlock(function.blocks().get(1));

        assertRejected(function, "a block that is not in the function");
    }

    private void assertRejected(Function function, String message) {
        assertThatThrownBy(() -> IrVerifier.verify(function, names))
                .isInstanceOf(InvalidIrException.class)
                .hasMessageContaining(message);
    }

    private Function parse(String body) {
        String text = "static f(ILjava/lang/String;)I {\nb0(n, s):\n" + body.replace('~', '\n') + "\n}";
        return IrParser.parse(text, Hierarchy.EMPTY, names).functions().getFirst();
    }
}
