/** The files of `races/`, and what `build.sh` prepares for each. */
export const RACES = {
  passes: { needs: ["browser", "peers", "widths", "candle"] },
  answers: { needs: ["browser", "peers"] },
  opening: { needs: ["browser", "peers", "widths"] },
  memory: { needs: ["browser"] },
  "first-answer": { needs: [] },
  growth: { needs: [], isThreadless: true },
  dispatches: { needs: ["browser"], isThreadless: true },
};
