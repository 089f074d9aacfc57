// library: org.beanshell:bsh:1.3.0
import bsh.Interpreter;
import bsh.ParseException;
import java.util.concurrent.Callable;

/** Runs a script. The parser is from before Java 5, and full of subroutines. */
public class BeanShell implements Callable<Object> {
    private static final String SCRIPT = "fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
            + "log = new StringBuffer();"
            + "for (int i = 0; i < 12; i++) {"
            + "  try { log.append(fib(i) * 1.5 + \":\" + (100 / (i % 4)) + (i << 3 | 1)); }"
            + "  catch (ArithmeticException e) { log.append('!'); }"
            + "  finally { switch (i % 3) { case 0: log.append(\"a\"); case 1: log.append(\"b\"); break; } }"
            + "}"
            + "log.toString();";

    @Override
    public Object call() throws Exception {
        Object result = new Interpreter().eval(SCRIPT);
        try {
            return new Interpreter().eval("if (1 + ) {");
        } catch (ParseException e) {
            return result + e.getMessage();
        }
    }
}
