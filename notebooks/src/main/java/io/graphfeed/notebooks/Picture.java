package io.graphfeed.notebooks;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jfree.chart.ChartUtils;

/** Paints PNG outputs for a notebook. They are opaque, so they read the same in a dark theme. */
final class Picture {
  static final int WIDTH = 720;
  static final Color INK = new Color(0x222222);
  static final Color FAINT_INK = new Color(0x666666);
  static final Font PLAIN = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
  static final Font SMALL = PLAIN.deriveFont(11f);
  static final Font BOLD = PLAIN.deriveFont(Font.BOLD);
  static final Font TITLE = PLAIN.deriveFont(Font.BOLD, 14f);

  /** The first six are Okabe and Ito's, which the colour-blind can tell apart. */
  static final List<Color> COLORS =
      Stream.of(
              0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0xCC79A7, 0x56B4E9, 0x5B3A9B, 0x8C5A2B,
              0x222222, 0x999999)
          .map(Color::new)
          .toList();

  // Pixels for each unit, so that text is sharp on dense screens.
  private static final double DENSITY = 1.5;

  private Picture() {}

  static Color color(int index) {
    return COLORS.get(index % COLORS.size());
  }

  /** {@code description} stands in where there are no images. */
  static DisplayData paint(
      String description, int width, int height, Consumer<Graphics2D> painter) {
    BufferedImage image =
        new BufferedImage(
            (int) (DENSITY * width), (int) (DENSITY * height), BufferedImage.TYPE_INT_RGB);
    Graphics2D canvas = image.createGraphics();
    canvas.scale(DENSITY, DENSITY);
    canvas.setBackground(Color.WHITE);
    canvas.clearRect(0, 0, width, height);
    canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    canvas.setRenderingHint(
        RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    painter.accept(canvas);
    canvas.dispose();
    DisplayData output = new DisplayData(description);
    output.putData("image/png", base64(image));
    output.putMetaData("image/png", Map.of("width", width));
    return output;
  }

  private static String base64(BufferedImage image) {
    try {
      return Base64.getEncoder().encodeToString(ChartUtils.encodeAsPNG(image));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
