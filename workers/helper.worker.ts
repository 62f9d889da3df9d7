import { joinTeam, type Shared } from '../src/compute/simd/team';

self.onmessage = ({ data }: MessageEvent<Shared>) => joinTeam(data).help();
