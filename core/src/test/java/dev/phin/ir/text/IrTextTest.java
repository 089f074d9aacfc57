package dev.phin.ir.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Constant;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IrTextTest {
    private static final String CANONICAL = """
            phin-ir 1
            class public final super 0x40000 demo/A extends demo/B implements demo/C, demo/D version 52
            field private static static:J annotated
            method public native outside()V

            static f(I)I annotated size 9 {
              parameter n: I slot 0 stores 1
              local n_2: I slot 1 named "n" signature "TT;"
              local local2 slot 2
            b0(n: int):
              switch n @7
                default 9: b1(0#v0)
                case -1, 3: b1(0#v0)
                case: b1(5#n_2.1)
            b1(n.1: int aliased):
              n_2 = add n.1, 1 aliased @8
              local2 = neg n_2
              return local2
            }

            private static synthetic f$phin$0()V from f(I)I {
            b0:
              return
            }
            """;

    @Test
    void canonicalTextIsPrintedAsItWasRead() {
        assertThat(IrPrinter.print(IrParser.parse(CANONICAL))).isEqualTo(CANONICAL);
    }

    @Test
    void readsWhatLoweringNeeds() {
        ClassUnit unit = IrParser.parse(CANONICAL);
        Function f = unit.functions().getFirst();
        Block entry = f.entry();

        assertThat(unit.access()).isEqualTo(0x40031);
        assertThat(unit.fields()).containsExactly(new ClassUnit.Declaration(0xa, "static", "J", true));
        assertThat(entry.terminator().cases()).isEqualTo(new Cases(new int[] {-1, 3, 9}, new int[] {1, 1, 0}));
        assertThat(entry.edge(0).argument(0)).isSameAs(entry.edge(1).argument(0));
        assertThat(entry.edge(2).argument(0).variable().slot()).isEqualTo(1);
        assertThat(f.blocks().get(1).params().getFirst().variable())
                .isSameAs(entry.params().getFirst().variable());
        assertThat(unit.functions().get(1).origin()).isSameAs(f);
    }

    @Test
    void layoutDoesNotMatter() {
        String typed = "\ufeff; a note\r\n"
                + CANONICAL.replace("  ", "\t").replace(", ", " ,\t").replace("\n", " ; why\r\n\r\n");

        assertThat(IrPrinter.print(IrParser.parse(typed))).isEqualTo(CANONICAL);
    }

    @Test
    void infersTypesThroughForwardReferences() {
        Function function = IrParser.parse("""
                        static f([[J)J {
                        b0(grid):
                          goto first
                        second:
                          cell = array_load long row, 0
                          minus = neg cell
                          return minus
                        first:
                          row = array_load reference grid, 0
                          goto second
                        }""").functions().getFirst();

        assertThat(function.blocks().get(1).terminator().operand(0).type()).isEqualTo(Type.LONG);
        assertThat(function.blocks().get(2).first().type()).isEqualTo(Type.reference("[J"));
    }

    @Test
    void numbersKeepTheirBits() {
        Random random = new Random(1);
        List<Long> patterns = new ArrayList<>(List.of(
                0L,
                1L,
                -1L,
                Long.MIN_VALUE,
                1L << 31,
                0x7f800000L,
                0xff800000L,
                0x7fc00000L,
                0xfff0L << 48,
                0x7ff8L << 48));
        for (int i = 0; i < 2000; i++) {
            patterns.add(random.nextLong());
        }
        for (long bits : patterns) {
            assertSurvives(new Constant.Numeric(Type.INT, (int) bits));
            assertSurvives(new Constant.Numeric(Type.FLOAT, (int) bits));
            assertSurvives(new Constant.Numeric(Type.LONG, bits));
            assertSurvives(new Constant.Numeric(Type.DOUBLE, bits));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int",
                "null",
                "interface",
                "class",
                "method",
                "field",
                "phin-ir",
                "static",
                "any",
                "0x40",
                "7",
                "by",
                "a b",
                "a)b",
                "(",
                "\"",
                "\\",
                "</script>",
                "\033c\0\n",
                "\ud800",
                "caf\u00e9",
                "{",
                "@1",
                "a,b",
                "-"
            })
    void oddNamesStayNames(String name) {
        String descriptor = "(L" + name + ";)L" + name + ";";
        Constant.Handle handle = new Constant.Handle(6, new Member(name, name, descriptor, false));
        assertSurvives(new Constant.Dynamic(
                name,
                "[L" + name + ";",
                handle,
                List.of(new Constant.Text(name), new Constant.ClassName(name), new Constant.MethodType(descriptor))));

        ClassUnit unit = new ClassUnit(name, name, 61, 0, Hierarchy.EMPTY);
        unit.declare(new ClassUnit.Declaration(0, name, "L" + name + ";", false));
        Function function = new Function(unit, 0, name, descriptor);
        Param param = function.entry().params().get(1);
        param.setVariable(new Variable(1, name, "L" + name + ";", name, true));
        function.entry().append(new Inst(Op.RETURN, Type.VOID, null, param));
        unit.add(function);
        String text = IrPrinter.print(unit);
        ClassUnit read = IrParser.parse(text);

        assertThat(text).matches("[ -~\n]*");
        assertThat(read.functions().getFirst()).hasToString(function.toString());
        assertThat(read.fields()).isEqualTo(unit.fields());
        assertThat(IrPrinter.print(read)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            x = ad n, 1                   | 3:5: expected an instruction, found "ad"
            return m                      | 3:8: there is no value named m
            goto nowhere                  | 3:6: there is no block named nowhere
            n = neg n                     | 3:1: the value n is defined twice
            x = add n 1                   | 3:11: expected the end of the line, found "1"
            return 3000000000             | 3:8: this number does not fit its type
            return "open                  | 3:8: this string does not end on its line
            x = convert n                 | 3:1: give the type of the result
            x = get_static A.f:Q          | 3:20: expected a descriptor
            x = invoke_static A.f:I       | 3:23: expected the descriptor of a method
            if less n, 0 then a else b    | 3:4: expected one of eq, ne
            switch n                      | 4:1: a switch needs one line
            b0:                           | 3:1: the block b0 is defined twice
            """)
    void errorsNameLineAndColumn(String line, String message) {
        assertThatThrownBy(() -> IrParser.parse("static f(I)I {\r\nb0(n):\r\n" + line + "\r\n}"))
                .isInstanceOf(SyntaxException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void refusesAnotherVersion() {
        assertThatThrownBy(() -> IrParser.parse("phin-ir 2")).hasMessageContaining("version 2 of the syntax");
    }

    private static void assertSurvives(Constant constant) {
        String text = "static f()V {\nb0:\nldc " + Spelling.constant(constant) + "\nreturn\n}";

        assertThat(IrParser.parse(text).functions().getFirst().entry().first().constant())
                .isEqualTo(constant);
    }
}
