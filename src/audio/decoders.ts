import type { OggVorbisDecoder } from "@wasm-audio-decoders/ogg-vorbis";
import type { AudioDecoder, AudioStream } from "../tape/index.ts";

type OggPage = Parameters<OggVorbisDecoder["decodeOggPages"]>[0][number];

// Each library is WebAssembly that is loaded when a file first needs it. Every decoder has a memory of its own, which
// goes when the decoder does, so none needs freeing.

const flac: AudioDecoder = async ({ headers }) => {
  const decoder = new (await import("@wasm-audio-decoders/flac")).FLACDecoder();
  await decoder.ready;
  await decoder.decodeFrames([...headers]);
  return async (packets) => (await decoder.decodeFrames(packets)).channelData;
};

const mp3: AudioDecoder = async () => {
  const decoder = new (await import("mpg123-decoder")).MPEGDecoder({ enableGapless: false });
  await decoder.ready;
  return async (packets) => decoder.decodeFrames(packets).channelData;
};

const vorbis: AudioDecoder = async ({ headers: [identification, , vorbisSetup] }) => {
  const decoder = new (await import("@wasm-audio-decoders/ogg-vorbis")).OggVorbisDecoder();
  await decoder.ready;
  // This library takes packets only in the form of parsed pages, and reads its headers from the first that it gets.
  return async (packets) => {
    const page = { data: identification, codecFrames: packets.map((data) => ({ data, header: { vorbisSetup } })) };
    return packets.length > 0 ? (await decoder.decodeOggPages([page as OggPage])).channelData : [];
  };
};

const opus: AudioDecoder = async ({ channels, headers }) => {
  const [streamCount, coupledStreamCount, ...channelMappingTable] = headers[0]!.subarray(19);
  const mapping = streamCount === undefined ? {} : { streamCount, coupledStreamCount, channelMappingTable };
  const decoder = new (await import("opus-decoder")).OpusDecoder({ channels, preSkip: 0, ...mapping });
  await decoder.ready;
  return async (packets) => decoder.decodeFrames(packets).channelData;
};

export const DECODERS: Readonly<Record<AudioStream["codec"], AudioDecoder>> = { flac, mp3, vorbis, opus };
