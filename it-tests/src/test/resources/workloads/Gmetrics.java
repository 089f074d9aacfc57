// library: org.gmetrics:GMetrics:2.1.0
import java.util.concurrent.Callable;
import org.codehaus.groovy.ast.ClassNode;
import org.gmetrics.metric.abc.AbcMetric;
import org.gmetrics.metric.cyclomatic.CyclomaticComplexityMetric;
import org.gmetrics.source.SourceString;

/** Measures the complexity of a class with a library that is written in Groovy. */
public class Gmetrics implements Callable<Object> {
    @Override
    public Object call() throws Exception {
        SourceString source = new SourceString("class Cart { def sum(items) { def total = 0\n"
                + "for (item in items) { if (item?.price > 0 && item.count) total += item.price else log(item) }\n"
                + "total ?: -1 } }");
        ClassNode cart = source.getAst().getClasses().get(0);
        return new CyclomaticComplexityMetric().applyToClass(cart, source).getClassMetricResult() + " "
                + new AbcMetric().applyToClass(cart, source).getClassMetricResult();
    }
}
