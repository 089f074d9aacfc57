// library: org.mvel:mvel2:2.6.0.Final
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.mvel2.MVEL;

/** Interprets rules in the MVEL expression language. */
public class Mvel implements Callable<Object> {
    private static final String RULE = "total = price * count + (count > 5 ? 0 : 499);"
            + "if (total >= 2000 && region != 'north' || count == 7) { total = total - total / 10; }"
            + "total % 2 == 0 ? region + total : 'odd ' + (count << 1)";

    @Override
    public Object call() throws Exception {
        StringBuilder results = new StringBuilder();
        for (int i = 0; i < 300; i++) {
            Map<String, Object> order = new HashMap<>();
            order.put("price", 100 + 7 * i);
            order.put("count", i % 11);
            order.put("region", i % 3 == 0 ? "north" : "south");
            results.append(MVEL.eval(RULE, order));
        }
        return results.toString();
    }
}
