package io.graphfeed.preprocess.internal.blocks;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Wraps a value so that it travels by Java serialisation even where the session uses Kryo, which
 * cannot write records. Whatever Spark moves between tasks, or to or from the driver, goes in one.
 */
@DefaultSerializer(JavaSerializer.class)
public record JavaSerialized<T>(T value) implements Serializable {
  public static <T> JavaRDD<T> parallelize(JavaSparkContext context, List<T> items, int tasks) {
    return context
        .parallelize(items.stream().map(JavaSerialized::new).toList(), tasks)
        .map(JavaSerialized::value);
  }

  public static <T> List<T> collect(JavaRDD<T> items) {
    return items.map(JavaSerialized::new).collect().stream().map(JavaSerialized::value).toList();
  }
}
